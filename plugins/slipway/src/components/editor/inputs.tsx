import { Box, Button, TextField } from '@material-ui/core';
import { useState } from 'react';
import { parse, parseDocument, stringify } from 'yaml';
import { useT } from '../../hooks/useT';
import { FIELD, MONOSPACE } from '../common/layout';
import { helpOf, issuesAt, useForm, type FieldProps } from './FormContext';
import { pathText } from './manifests';

const NEW = ' new';
export const CODE = {
  style: { fontFamily: MONOSPACE, fontSize: 13 },
  spellCheck: false,
};

function useInput({ schema, path, label, isRequired, onChange }: FieldProps): {
  set: (value: unknown) => void;
  props: typeof FIELD & {
    id: string;
    label: string;
    required?: boolean;
    error: boolean;
    helperText?: string;
  };
} {
  const form = useForm();
  const problem = issuesAt(form, path, true).join('; ');
  return {
    set: onChange ?? (value => form.set(path, value)),
    props: {
      ...FIELD,
      id: `slipway-${pathText(path)}`,
      label,
      required: isRequired,
      error: Boolean(problem),
      helperText: problem || helpOf(schema),
    },
  };
}

export function TextInput(field: FieldProps): JSX.Element {
  const { schema, value = '' } = field;
  const { set, props } = useInput(field);
  const takesNumbers = [schema, ...(schema.anyOf ?? [])].some(
    ({ type }) => type === 'integer',
  );
  const isMultiline =
    schema['x-slipway-multiline'] || String(value).includes('\n');
  const parsed = (text: string): unknown =>
    takesNumbers && /^(0|[1-9]\d{0,14})$/.test(text)
      ? Number(text)
      : text || undefined;
  return (
    <TextField
      {...props}
      autoComplete="off"
      disabled={schema.readOnly}
      multiline={isMultiline}
      {...(isMultiline && { minRows: 3, maxRows: 24, inputProps: CODE })}
      value={String(value ?? '')}
      onChange={event => set(parsed(event.target.value))}
    />
  );
}

/** A choice among values. One that is not set keeps its default, so a boolean has three. */
export function ChoiceInput(field: FieldProps): JSX.Element {
  const { t } = useT();
  const { schema, value } = field;
  const { set, props } = useInput(field);
  const options: Array<[unknown, string]> = schema.enum?.map(one => [
    one,
    one,
  ]) ?? [
    [true, t('form.yes')],
    [false, t('form.no')],
  ];
  return (
    <TextField
      {...props}
      select
      value={String(value ?? '')}
      onChange={event =>
        set(options.find(([one]) => String(one) === event.target.value)?.[0])
      }
    >
      <option value="">{t('form.default')}</option>
      {options.map(([one, text]) => (
        <option key={text} value={String(one)}>
          {text}
        </option>
      ))}
    </TextField>
  );
}

/** The name of another object, which can also be made or changed in place. */
export function NameInput(field: FieldProps): JSX.Element {
  const { t } = useT();
  const { schema, value = '' } = field;
  const { set, props } = useInput(field);
  const { choices, manifests, creatorOf, load } = useForm();
  const kind = schema['x-slipway-names']!;
  const stored = choices[kind] ?? [];
  const here = manifests
    .filter(one => one.kind === kind)
    .map(({ metadata }) => metadata?.name ?? '');
  const names = [
    ...new Set([...here, ...stored.map(({ name }) => name)]),
  ].filter(Boolean);
  const editable = stored.find(
    ({ name, editable: mayEdit }) =>
      name === value && mayEdit && !here.includes(name),
  );
  const create = creatorOf(kind);
  return (
    <Box display="flex" alignItems="flex-start" gridGap={8}>
      <TextField
        {...props}
        select
        value={value}
        onChange={({ target }) =>
          set(
            target.value === NEW
              ? create!(schema['x-slipway-keys'])
              : target.value || undefined,
          )
        }
      >
        <option value="">{t('form.none')}</option>
        {Boolean(value) && !names.includes(String(value)) && (
          <option value={String(value)}>
            {t('form.unknownName', { name: String(value) })}
          </option>
        )}
        {names.map(name => (
          <option key={name}>{name}</option>
        ))}
        {create && <option value={NEW}>{t('form.create', { kind })}</option>}
      </TextField>
      {editable && (
        <Button color="primary" onClick={() => load(kind, editable)}>
          {kind === 'Secret' ? t('form.replace') : t('builds.edit')}
        </Button>
      )}
    </Box>
  );
}

/** A value of any shape, as YAML. What is typed stays while it does not parse. */
export function YamlInput(field: FieldProps): JSX.Element {
  const { t } = useT();
  const { set, props } = useInput(field);
  const [typed, setTyped] = useState<{ text: string; isValid: boolean }>();
  function onType(text: string): void {
    const { errors } = parseDocument(text);
    setTyped({ text, isValid: errors.length === 0 });
    if (errors.length === 0) set(parse(text) ?? undefined);
  }
  const isBroken = typed?.isValid === false;
  return (
    <TextField
      {...props}
      multiline
      minRows={2}
      inputProps={CODE}
      {...(isBroken && { error: true, helperText: t('form.notYaml') })}
      value={
        typed?.text ?? (field.value === undefined ? '' : stringify(field.value))
      }
      onChange={event => onType(event.target.value)}
      onBlur={() => isBroken || setTyped(undefined)}
    />
  );
}
