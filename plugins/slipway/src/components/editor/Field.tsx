import {
  Button,
  FormHelperText,
  makeStyles,
  TextField,
} from '@material-ui/core';
import AddIcon from '@material-ui/icons/Add';
import { useState } from 'react';
import { useT } from '../../hooks/useT';
import { Row, Stack } from '../common/layout';
import { AddButton, MoreFields, Removable } from './controls';
import {
  helpOf,
  issuesAt,
  labelOf,
  useForm,
  type FieldProps,
  type Schema,
} from './FormContext';
import { ChoiceInput, NameInput, TextInput, YamlInput } from './inputs';
import {
  emptyOf,
  entriesOf,
  isGroup,
  nameSchemaOf,
  takesAnything,
} from './shapes';

/* eslint-disable @typescript-eslint/no-use-before-define -- fields hold fields */

const useStyles = makeStyles(({ palette }) => ({
  group: {
    border: 0,
    borderLeft: `2px solid ${palette.divider}`,
    margin: 0,
    padding: '0 0 0 12px',
    minWidth: 0,
  },
  legend: { padding: 0, fontWeight: 700, fontSize: 14 },
}));

/** The common, required and filled fields of an object. The others are a menu away. */
export function Properties({
  schema,
  path,
  value,
  label,
}: FieldProps): JSX.Element {
  const form = useForm();
  const { properties = {}, required = [] } = schema;
  const values = entriesOf(value);
  // A field that was emptied stays, since the cursor may be in it.
  const [added, setAdded] = useState<string[]>([]);
  const keep = (name: string): void =>
    setAdded(names => (names.includes(name) ? names : [...names, name]));
  const rank = (name: string): number =>
    form.rankOf([...path, name]) ?? (required.includes(name) ? -1 : Infinity);
  const isShown = (name: string): boolean =>
    required.includes(name) ||
    name in values ||
    (!isGroup(properties[name]) &&
      (added.includes(name) ||
        rank(name) < Infinity ||
        issuesAt(form, [...path, name]).length > 0));
  const names = Object.keys(properties).sort(
    (a, b) => Math.sign(rank(a) - rank(b)) || 0,
  );
  const offered = names.filter(name => !isShown(name) && rank(name) < Infinity);
  const others = names.filter(
    name => !isShown(name) && !offered.includes(name),
  );

  function add(name: string): void {
    const field = properties[name];
    if (isGroup(field))
      form.set([...path, name], field.items ? [emptyOf(field.items)] : {});
    else keep(name);
  }
  function remove(name: string): void {
    setAdded(added.filter(one => one !== name));
    form.set([...path, name], undefined);
  }
  return (
    <Stack>
      {names.filter(isShown).map(name => {
        const isFixed =
          required.includes(name) ||
          (rank(name) < Infinity && !isGroup(properties[name]));
        return (
          <Removable
            key={name}
            label={labelOf(name)}
            onRemove={isFixed ? undefined : () => remove(name)}
          >
            <div onFocus={() => keep(name)}>
              <Field
                schema={properties[name]}
                path={[...path, name]}
                value={values[name]}
                label={labelOf(name)}
                isRequired={required.includes(name)}
              />
            </div>
          </Removable>
        );
      })}
      {offered.length + others.length > 0 && (
        <Row gap={8}>
          {offered.map(name => (
            <AddButton
              key={name}
              label={labelOf(name)}
              onClick={() => add(name)}
            />
          ))}
          {others.length > 0 && (
            <MoreFields names={others} of={label} onChoose={add} />
          )}
        </Row>
      )}
    </Stack>
  );
}

function Items({ schema, path, value, label }: FieldProps): JSX.Element {
  const { t } = useT();
  const form = useForm();
  const items = Array.isArray(value) ? value : [];
  const empty = emptyOf(schema.items!);
  const each = label.replace(/s$/, '');
  return (
    <Stack>
      {items.map((item, index) => (
        <Removable
          key={index}
          label={`${each} ${index + 1}`}
          onRemove={() => form.set([...path, index], undefined)}
        >
          <Field
            schema={schema.items!}
            path={[...path, index]}
            value={item}
            label={`${each} ${index + 1}`}
            onChange={next => form.set([...path, index], next ?? empty)}
          />
        </Removable>
      ))}
      <div>
        <Button
          size="small"
          color="primary"
          startIcon={<AddIcon />}
          onClick={() =>
            items.length > 0
              ? form.set([...path, items.length], empty)
              : form.set(path, [empty])
          }
        >
          {t('form.addTo', { label })}
        </Button>
      </div>
    </Stack>
  );
}

export function MapEntries({
  schema,
  path,
  value,
  label,
}: FieldProps): JSX.Element {
  const { t } = useT();
  const form = useForm();
  const [key, setKey] = useState('');
  const values = entriesOf(value);
  const entry = schema.additionalProperties as Schema;
  const canAdd = key.trim() !== '' && !(key.trim() in values);
  function add(): void {
    if (canAdd) form.set([...path, key.trim()], emptyOf(entry));
    setKey('');
  }
  return (
    <Stack>
      {Object.entries(values).map(([name, item]) => (
        <Removable
          key={name}
          label={name}
          onRemove={() => form.set([...path, name], undefined)}
        >
          <Field
            schema={entry}
            path={[...path, name]}
            value={item}
            label={name}
            onChange={next => form.set([...path, name], next ?? emptyOf(entry))}
          />
        </Removable>
      ))}
      <Row gap={8}>
        <TextField
          size="small"
          placeholder={t('form.key')}
          inputProps={{ 'aria-label': t('form.keyOf', { label }) }}
          value={key}
          onChange={event => setKey(event.target.value)}
          onKeyDown={event => event.key === 'Enter' && add()}
        />
        <Button size="small" color="primary" disabled={!canAdd} onClick={add}>
          {t('form.addKey')}
        </Button>
      </Row>
    </Stack>
  );
}

function Group(field: FieldProps): JSX.Element {
  const { schema, path, label } = field;
  const classes = useStyles();
  const problem = issuesAt(useForm(), path).join('; ');
  const ForObject = schema.properties ? Properties : MapEntries;
  return (
    <fieldset className={classes.group}>
      <legend className={classes.legend}>{label}</legend>
      <FormHelperText error={Boolean(problem)} style={{ margin: '0 0 12px' }}>
        {problem || helpOf(schema) || ''}
      </FormHelperText>
      {schema.items ? <Items {...field} /> : <ForObject {...field} />}
    </fieldset>
  );
}

export function Field(field: FieldProps): JSX.Element {
  const { schema, path, value, onChange } = field;
  const form = useForm();
  const name = nameSchemaOf(schema);
  if (name && Object.keys(entriesOf(value)).some(key => key !== 'name'))
    return <Group {...field} />;
  if (name) {
    const set = onChange ?? (next => form.set(path, next));
    return (
      <NameInput
        {...field}
        schema={{ ...name, description: schema.description }}
        value={entriesOf(value).name}
        onChange={next => set(next ? { name: next } : undefined)}
      />
    );
  }
  if (schema['x-slipway-names']) return <NameInput {...field} />;
  if (isGroup(schema)) return <Group {...field} />;
  if (takesAnything(schema)) return <YamlInput {...field} />;
  return schema.enum || schema.type === 'boolean' ? (
    <ChoiceInput {...field} />
  ) : (
    <TextInput {...field} />
  );
}
