import { InputError } from '@backstage/errors';
import { setImmediate } from 'node:timers/promises';
import {
  Composer,
  isMap,
  isNode,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type CST,
  type Document,
} from 'yaml';
import { booleanOf } from './parseLeniently';

const MAX_DEPTH = 64;
const MAX_ALIASES = 100;
const MAX_VALUES = 100_000;
const SLICE = 8192;

export interface SourceDocument {
  value: unknown;
  /** What the paths of its issues start with. */
  root: string[];
  /** The line of a field, or of the nearest one around it. */
  lineOf(path: string): number | undefined;
}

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

/** `1.10` must not become 1.1, so what would not be written back the same stays text. */
function keepAsTyped(document: Document): void {
  // Free-form variables have no schema to say that `yes` means true, as it does to kubectl and Ansible.
  const isFreeForm = ['Inventory', 'Config'].includes(
    String(document.get('kind')),
  );
  visit(document, {
    Scalar(role, node) {
      if (
        node.type !== 'PLAIN' ||
        node.value === null ||
        typeof node.value === 'symbol'
      )
        return;
      const flag =
        isFreeForm && role === 'value' ? booleanOf(node.source) : undefined;
      if (flag !== undefined) node.value = flag;
      else if (String(node.value) !== node.source) node.value = node.source;
    },
  });
}

function lineIn(
  document: Document,
  lines: LineCounter,
  keys: string[],
): number | undefined {
  for (let depth = keys.length; depth > 0; depth--) {
    const parent = document.getIn(keys.slice(0, depth - 1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => String(key) === keys[depth - 1])?.key
      : document.getIn(keys.slice(0, depth), true);
    if (isNode(node) && node.range) return lines.linePos(node.range[0]).line;
  }
  return document.contents?.range
    ? lines.linePos(document.contents.range[0]).line
    : undefined;
}

function valueOf(document: Document, lines: LineCounter): unknown {
  const [error] = document.errors;
  if (error) {
    const { line, col } = lines.linePos(error.pos[0]);
    throw notYaml(`${error.message} at line ${line}, column ${col}`);
  }
  try {
    keepAsTyped(document);
    const value = document.toJS({ maxAliasCount: MAX_ALIASES });
    // An alias inside its own anchor makes a value without end, which this refuses.
    JSON.stringify(value);
    return value;
  } catch (thrown) {
    throw notYaml((thrown as Error).message.split('\n')[0]);
  }
}

/** The documents of a YAML or JSON text. A list counts as its items. */
export async function readDocuments(text: string): Promise<SourceDocument[]> {
  const lines = new LineCounter();
  const tokens = await tokensOf(text.replace(/^\uFEFF/, ''), lines);
  const documents = [
    ...new Composer({ merge: true, logLevel: 'error' }).compose(tokens),
  ].flatMap(document => {
    const whole = valueOf(document, lines) as {
      kind?: unknown;
      items?: unknown;
    } | null;
    const located = (
      value: unknown,
      within: string[],
    ): Omit<SourceDocument, 'root'> => ({
      value,
      lineOf: path =>
        lineIn(document, lines, [
          ...within,
          ...path.split(/[.[\]]/).filter(Boolean),
        ]),
    });
    return String(whole?.kind).endsWith('List') && Array.isArray(whole!.items)
      ? whole!.items.map((item, index) => located(item, ['items', `${index}`]))
      : [located(whole, [])];
  });
  return documents
    .filter(({ value }) => value !== null && value !== undefined)
    .map((document, index, all) => ({
      ...document,
      root: all.length > 1 ? [`documents[${index}]`] : [],
    }));
}
