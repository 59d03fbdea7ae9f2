// Values as text.

// Four digits stay together, since they are often a year.
const NUMBER = new Intl.NumberFormat("en", {
  useGrouping: "min2",
  maximumSignificantDigits: 6,
  maximumFractionDigits: 2,
  roundingPriority: "morePrecision",
});

export function cellText(cell) {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return typeof cell === "number" ? NUMBER.format(cell) : String(cell ?? "");
}

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
