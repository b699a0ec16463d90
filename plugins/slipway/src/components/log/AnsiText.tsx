import Anser from 'anser';

// Lighter than a terminal's own, to be readable on the dark background.
const COLOURS: Record<string, string> = {
  black: '#9aa4b2',
  red: '#ff8a80',
  green: '#7ee787',
  yellow: '#f2cc60',
  blue: '#82b1ff',
  magenta: '#e2a8ff',
  cyan: '#76e3ea',
  white: '#ffffff',
};

/** One line as a terminal would leave it: in colour, and only what follows the last carriage return. */
export function AnsiText({ text }: { text: string }): JSX.Element {
  const shown = text.split('\r').filter(Boolean).at(-1) ?? '';
  const parts = Anser.ansiToJson(shown, {
    use_classes: true,
    remove_empty: true,
  });
  return (
    <>
      {parts.map(({ content, fg, decorations }, index) => (
        <span
          key={index}
          style={{
            color: COLOURS[fg?.split('-').at(-1) ?? ''],
            fontWeight: decorations.includes('bold') ? 700 : undefined,
          }}
        >
          {content}
        </span>
      ))}
    </>
  );
}
