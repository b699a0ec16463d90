/** A message and its hint as one text. A message that quotes another program may lack its full stop. */
export function describeFailure({
  message,
  hint,
}: {
  message: string;
  hint?: string;
}): string {
  if (!hint) return message;
  const text = message.trimEnd();
  return `${text}${/[.!?:…]$/.test(text) ? '' : '.'} ${hint}`;
}
