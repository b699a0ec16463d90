import { Button } from '@material-ui/core';
import type { KindInfo } from '@slipway/backstage-plugin-slipway-common';
import { useT } from '../../hooks/useT';
import { Note, Section } from '../common/layout';
import { MapEntries, Properties } from './Field';
import { useForm, type Schema } from './FormContext';
import { TextInput } from './inputs';
import type { Manifest } from './manifests';

const TEXTS: Schema = {
  type: 'object',
  additionalProperties: { type: 'string', 'x-slipway-multiline': true },
};

interface ManifestCardProps {
  manifest: Manifest;
  index: number;
  info?: KindInfo;
  /** It exists, so its name cannot change. */
  isStored: boolean;
}

export function ManifestCard({
  manifest,
  index,
  info,
  isStored,
}: ManifestCardProps): JSX.Element {
  const { t } = useT();
  const form = useForm();
  const { kind = '', metadata } = manifest;
  const dataField = { Secret: 'stringData', ConfigMap: 'data' }[kind];
  const remove = index > 0 && (
    <Button color="primary" onClick={() => form.set([index], undefined)}>
      {t('editor.leaveOut')}
    </Button>
  );
  return (
    <Section
      title={kind || t('editor.document')}
      label={index > 0 ? `${kind} ${metadata?.name}` : kind}
      actions={remove}
    >
      {kind === 'Secret' && <Note>{t('editor.secret')}</Note>}
      <TextInput
        schema={{ type: 'string', readOnly: isStored }}
        path={[index, 'metadata', 'name']}
        value={metadata?.name}
        label={t('editor.name')}
        isRequired
      />
      {info && (
        <Properties
          schema={info.schema}
          path={[index, 'spec']}
          value={manifest.spec}
          label={kind}
        />
      )}
      {dataField && (
        <MapEntries
          schema={TEXTS}
          path={[index, dataField]}
          value={manifest[dataField]}
          label={kind}
        />
      )}
    </Section>
  );
}
