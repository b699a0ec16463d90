import { useApi } from '@backstage/core-plugin-api';
import { TextField } from '@material-ui/core';
import { Alert, AlertTitle } from '@material-ui/lab';
import {
  verifyCommands,
  type AttestedSubject,
  type Run,
} from '@slipway/backstage-plugin-slipway-common';
import { useState } from 'react';
import { slipwayApiRef } from '../../api';
import { useT } from '../../hooks/useT';
import { DownloadLinkButton } from '../common/DownloadButton';
import { FIELD, Note, Row, Section, Snippet } from '../common/layout';

/** Of several files, the largest is the one that people come for, and not its checksum or certificate. */
function mainSubjectOf({ outputs }: Run, subjects: AttestedSubject[]): number {
  const [largest] = [...(outputs?.files ?? [])].sort((a, b) => b.size - a.size);
  return Math.max(
    0,
    subjects.findIndex(({ name }) => name === largest?.name),
  );
}

function HowToVerify({
  run,
  keyId,
  subjects,
}: {
  run: Run;
  keyId: string;
  subjects: AttestedSubject[];
}): JSX.Element {
  const api = useApi(slipwayApiRef);
  const { t } = useT();
  const [chosen, choose] = useState(() => mainSubjectOf(run, subjects));
  const subject = subjects[chosen];
  const labelOf = ({ type, name, digest }: AttestedSubject): string => {
    if (type !== 'Platform') return t(`attestation.${type}`, { name });
    const { platform = digest } =
      run.outputs?.platforms?.find(one => one.digest === digest) ?? {};
    return t('attestation.Platform', { name, platform });
  };
  return (
    <>
      {subjects.length > 1 && (
        <TextField
          {...FIELD}
          select
          id="attested-subject"
          label={t('attestation.subject')}
          value={chosen}
          onChange={event => choose(Number(event.target.value))}
        >
          {subjects.map((one, at) => (
            <option key={at} value={at}>
              {labelOf(one)}
            </option>
          ))}
        </TextField>
      )}
      <Note>
        {t(`attestation.${subject.type === 'File' ? 'forFile' : 'forImage'}`)}
      </Note>
      <Snippet
        text={verifyCommands(subject, { keyId, runName: run.name }).join('\n')}
        label={t('attestation.copy')}
      />
      <Row>
        <DownloadLinkButton
          label={t('attestation.key')}
          findUrl={() => api.attestationKeyUrl(keyId)}
        />
        <DownloadLinkButton
          label={t('attestation.provenance')}
          findUrl={() => api.provenanceUrl(run.id)}
        />
      </Row>
    </>
  );
}

/** Whether the backend has signed what a run published, and how to check that. */
export function AttestationCard({ run }: { run: Run }): JSX.Element | null {
  const { t } = useT();
  if (!run.attestation) return null;
  const { state, failure, keyId = '', subjects } = run.attestation;
  return (
    <Section title={t('attestation.title')}>
      <Alert
        role="note"
        severity={failure ? 'warning' : 'success'}
        style={{ overflowWrap: 'anywhere' }}
      >
        <AlertTitle>{t(`attestation.${state}`)}</AlertTitle>
        <div>
          {failure?.message ??
            t('attestation.signedWith', { id: keyId.slice(0, 8) })}
        </div>
        <div>{failure?.hint}</div>
      </Alert>
      {subjects.length > 0 && (
        <HowToVerify run={run} keyId={keyId} subjects={subjects} />
      )}
    </Section>
  );
}
