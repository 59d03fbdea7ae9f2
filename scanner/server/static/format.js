// Values as text.

const NUMBER = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 6,
  maximumFractionDigits: 2,
  roundingPriority: "morePrecision",
});

const mayBeYear = (number) => Number.isInteger(number) && number >= 1000 && number <= 2100;

export function cellText(cell) {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return typeof cell === "number" && !mayBeYear(cell) ? NUMBER.format(cell) : String(cell ?? "");
}

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
