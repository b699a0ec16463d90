import type { FieldIssue } from '@slipway/backstage-plugin-slipway-common';
import {
  Document,
  isCollection,
  isScalar,
  parseAllDocuments,
  visit,
  type Scalar,
} from 'yaml';

/** The index of a document, then the keys within it. */
export type Path = [document: number, ...keys: Array<string | number>];

export interface Manifest {
  kind?: string;
  metadata?: { name?: string };
  [field: string]: unknown;
}

// Quotes what Kubernetes, which reads YAML 1.1, would take for a boolean.
const OPTIONS = { compat: 'yaml-1.1', merge: true, logLevel: 'error' } as const;

function documentsOf(text: string): Document[] {
  return [...parseAllDocuments(text, OPTIONS)];
}

function textOf(documents: Document[]): string {
  return documents
    .map(document => document.toString({ lineWidth: 0, directives: false }))
    .join('---\n');
}

export function readManifests(text: string): {
  manifests: Manifest[];
  problem?: string;
} {
  try {
    const documents = documentsOf(text);
    const [error] = documents.flatMap(({ errors }) => errors);
    if (error) throw error;
    // As the backend reads it: `1.10` is not 1.1.
    const keepAsTyped = (_: unknown, node: Scalar): void => {
      if (typeof node.value === 'number' && String(node.value) !== node.source)
        node.value = node.source;
    };
    for (const document of documents) visit(document, { Scalar: keepAsTyped });
    return { manifests: documents.map(document => document.toJS() ?? {}) };
  } catch (error) {
    return {
      manifests: [],
      problem: (error as Error).message.split('\n')[0].replace(/:$/, ''),
    };
  }
}

export function withManifest(text: string, manifest: object): string {
  return textOf([...documentsOf(text), new Document(manifest, OPTIONS)]);
}

/** Sets one value, or without one removes it. The text keeps its comments and its order. */
export function withValue(
  text: string,
  [index, ...keys]: Path,
  value: unknown,
): string {
  const documents = documentsOf(text);
  const document = documents[index];
  if (keys.length === 0)
    return textOf(documents.filter(one => one !== document));

  keys.forEach((_, depth) => {
    const parent = document.getIn(keys.slice(0, depth), true);
    // `build: {}` should grow into lines, and `build:` into a map.
    if (isCollection(parent) && parent.items.length === 0) parent.flow = false;
    if (isScalar(parent)) document.deleteIn(keys.slice(0, depth));
  });
  const old = document.getIn(keys, true);
  if (value !== undefined)
    document.setIn(
      keys,
      Object.assign(document.createNode(value), {
        comment: isScalar(old) ? old.comment : undefined,
      }),
    );
  else if (old !== undefined) document.deleteIn(keys);
  return textOf(documents);
}

/** A path as the API writes it in an issue, with its document always named. */
export function pathText([index, ...keys]: Path): string {
  return `documents[${index}]${keys.map(key => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('')}`;
}

export function issuesIn(error?: Error): FieldIssue[] {
  const issues =
    (error as { body?: { error?: { issues?: FieldIssue[] } } } | undefined)
      ?.body?.error?.issues ?? [];
  return issues.map(({ path, ...rest }) => ({
    path: path.startsWith('documents[') ? path : `documents[0].${path}`,
    ...rest,
  }));
}
