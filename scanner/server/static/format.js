// Values as text.

const NUMBER = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 6,
  maximumFractionDigits: 2,
  roundingPriority: "morePrecision",
});
const HUNDREDTHS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

const mayBeYear = (number) => Number.isInteger(number) && number >= 1000 && number <= 2100;

/** The cells of a column, with its numbers all written in one way. */
export function columnTexts(cells) {
  const numbers = cells.filter((cell) => typeof cell === "number");
  const decimals = Math.max(0, ...numbers.map((number) => NUMBER.format(number).split(".")[1]?.length ?? 0));
  const inHundredths = decimals === 2 || (decimals > 2 && numbers.every((number) => !number || Math.abs(number) >= 10));
  const write = numbers.every(mayBeYear) ? String : (inHundredths && numbers.length > 1 ? HUNDREDTHS : NUMBER).format;
  return cells.map((cell) => {
    if (typeof cell === "boolean") return cell ? "yes" : "no";
    return typeof cell === "number" ? write(cell) : String(cell ?? "");
  });
}

export const cellText = (cell) => columnTexts([cell])[0];
export const countText = (count) => count?.toLocaleString("en") ?? "";
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
