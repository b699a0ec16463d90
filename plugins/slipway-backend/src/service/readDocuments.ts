import { InputError } from '@backstage/errors';
import { setImmediate } from 'node:timers/promises';
import {
  Composer,
  Lexer,
  LineCounter,
  Parser,
  type CST,
  type Document,
} from 'yaml';

const MAX_DEPTH = 64;
const MAX_ALIASES = 100;
const MAX_VALUES = 100_000;
const SLICE = 8192;

function notYaml(cause: string): InputError {
  return new InputError(`The body is not valid YAML or JSON: ${cause}`);
}

/** With pauses, since a megabyte takes the parser most of a second. */
async function tokensOf(
  text: string,
  lines: LineCounter,
): Promise<CST.Token[]> {
  const parser = new Parser(lines.addNewLine);
  const lexer = new Lexer();
  const tokens: CST.Token[] = [];
  let values = 0;
  lines.addNewLine(0);
  for (const lexeme of lexer.lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH)
      throw new InputError(
        `The body is nested more than ${MAX_DEPTH} levels deep.`,
      );
    if (++values > MAX_VALUES)
      throw new InputError('The body has too many values. Split it.');
    if (values % SLICE === 0) await setImmediate();
  }
  return [...tokens, ...parser.end()];
}

function valueOf(document: Document, lines: LineCounter): unknown {
  const [error] = document.errors;
  if (error) {
    const { line, col } = lines.linePos(error.pos[0]);
    throw notYaml(`${error.message} at line ${line}, column ${col}`);
  }
  try {
    const value = document.toJS({ maxAliasCount: MAX_ALIASES });
    // An alias inside its own anchor makes a value without end, which this refuses.
    JSON.stringify(value);
    return value;
  } catch (thrown) {
    throw notYaml((thrown as Error).message.split('\n')[0]);
  }
}

/** The documents of a YAML or JSON text. A list counts as its items. */
export async function readDocuments(text: string): Promise<unknown[]> {
  const lines = new LineCounter();
  const tokens = await tokensOf(text.replace(/^\uFEFF/, ''), lines);
  return [...new Composer({ merge: true, logLevel: 'error' }).compose(tokens)]
    .map(
      document =>
        valueOf(document, lines) as { kind?: string; items?: unknown[] } | null,
    )
    .flatMap(value => (value?.kind === 'List' ? value.items : value))
    .filter(document => document !== null && document !== undefined);
}
