import { CopyTextButton } from '@backstage/core-components';
import { Box, Typography } from '@material-ui/core';
import type { Run } from '@slipway/backstage-plugin-slipway-common';
import type { ReactNode } from 'react';
import { formatSize } from '../../format';
import { useT } from '../../hooks/useT';
import { Fact, Facts } from '../common/Facts';
import { Code, Section } from '../common/layout';
import { DownloadButton } from './DownloadButton';

interface OutputProps {
  name: string;
  detail: string;
  digest: string;
  /** What can be done with it. */
  children: ReactNode;
}

function Output({ name, detail, digest, children }: OutputProps): JSX.Element {
  return (
    <Box
      component="li"
      display="flex"
      alignItems="center"
      gridGap={16}
      py={0.5}
    >
      <Box flexGrow={1} minWidth={0}>
        <Typography variant="body2" style={{ overflowWrap: 'anywhere' }}>
          <strong>{name}</strong> · {detail}
        </Typography>
        <Box color="text.secondary">
          <Code>{digest}</Code>
        </Box>
      </Box>
      <Box flexShrink={0}>{children}</Box>
    </Box>
  );
}

/** The files, images and results of a finished run. */
export function Outputs({ run }: { run: Run }): JSX.Element | null {
  const { t } = useT();
  const { files = [], images = [], results = [], artifact } = run.outputs ?? {};
  if (files.length + images.length + results.length === 0) return null;
  const whyNoDownload =
    run.state === 'Succeeded' ? t('run.noRepository') : t('run.notExported');
  return (
    <Section title={t('run.outputs')}>
      {results.length > 0 && (
        <Facts>
          {results.map(({ name, value }) => (
            <Fact key={name} label={name}>
              <Code>{value || t('run.empty')}</Code>
            </Fact>
          ))}
        </Facts>
      )}
      <Box component="ul" aria-label={t('run.outputs')} m={0} p={0}>
        {files.map(({ name, size, sha256 }) => (
          <Output
            key={name}
            name={name}
            detail={formatSize(size)}
            digest={`sha256:${sha256}`}
          >
            {artifact ? (
              <DownloadButton
                runId={run.id}
                file={name}
                label={t('run.download')}
              />
            ) : (
              whyNoDownload
            )}
          </Output>
        ))}
        {images.map(({ reference, digest }) => {
          const command = `docker pull ${reference.replace(/:[^:/]+$/, '')}@${digest}`;
          return (
            <Output
              key={reference}
              name={reference}
              detail={t('run.image')}
              digest={command}
            >
              <CopyTextButton
                text={command}
                aria-label={t('run.copyPull', { reference })}
              />
            </Output>
          );
        })}
      </Box>
    </Section>
  );
}
