import type {
  Choice,
  FieldIssue,
  Placement,
} from '@slipway/backstage-plugin-slipway-common';
import { createContext, useContext } from 'react';
import { pathText, type Manifest, type Path } from './manifests';

/** The part of JSON Schema that the kinds use. */
export interface Schema {
  type?: string;
  description?: string;
  enum?: string[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  'x-slipway-names'?: string;
  'x-slipway-keys'?: string[];
  'x-slipway-multiline'?: boolean;
  readOnly?: boolean;
}

export interface FieldProps {
  schema: Schema;
  path: Path;
  value: unknown;
  label: string;
  isRequired?: boolean;
  /** Replaces the usual write, of the value at `path`. */
  onChange?: (value: unknown) => void;
}

export interface Form {
  manifests: Manifest[];
  issues: FieldIssue[];
  choices: Placement['choices'];
  /** Its place among the common fields, if it is one. */
  rankOf(path: Path): number | undefined;
  set(path: Path, value: unknown): void;
  /** Adds an object to the manifests, and gives its name. Undefined for a kind that cannot be made here. */
  creatorOf(kind: string): ((keys?: string[]) => string) | undefined;
  /** Adds an existing object to the manifests. */
  load(kind: string, choice: Choice): void;
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  return useContext(FormContext)!;
}

/** The issues at a path, or with `below` also those further down. */
export function issuesAt(
  { issues }: Form,
  path: Path,
  below = false,
): string[] {
  const own = pathText(path);
  return issues
    .filter(
      issue =>
        issue.path === own ||
        (below &&
          (issue.path.startsWith(`${own}.`) ||
            issue.path.startsWith(`${own}[`))),
    )
    .map(({ message }) => message);
}

export function labelOf(field: string): string {
  const words = field
    .replace(
      /([a-z])([A-Z])(?=[a-z])/g,
      (_, end, start) => `${end} ${start.toLocaleLowerCase('en-US')}`,
    )
    .replace(/([a-z])([A-Z])/g, '$1 $2');
  return (words[0].toLocaleUpperCase('en-US') + words.slice(1))
    .replace(/ ref$/, '')
    .replace(/^(Iso|Os|Gce)\b/, word => word.toLocaleUpperCase('en-US'));
}

export function helpOf({ description }: Schema): string | undefined {
  return description?.replaceAll('`', '');
}
