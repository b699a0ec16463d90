import { CopyTextButton } from '@backstage/core-components';
import { Box, Card, CardContent, Typography } from '@material-ui/core';
import type { Run } from '@slipway/backstage-plugin-slipway-common';
import type { ReactNode } from 'react';
import { formatSize } from '../../format';
import { Code } from '../common/layout';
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

/** The files and images of a finished run. */
export function Outputs({ run }: { run: Run }): JSX.Element | null {
  const { files = [], images = [], artifact } = run.outputs ?? {};
  if (files.length + images.length === 0) return null;
  const whyNoDownload =
    run.state === 'Succeeded'
      ? 'The namespace has no artifactRepository'
      : 'Not exported';

  return (
    <Card>
      <CardContent style={{ paddingBottom: 12 }}>
        <Typography variant="h6" component="h3">
          Outputs
        </Typography>
        <Box component="ul" aria-label="Outputs" m={0} p={0}>
          {files.map(({ name, size, sha256 }) => (
            <Output
              key={name}
              name={name}
              detail={formatSize(size)}
              digest={`sha256:${sha256}`}
            >
              {artifact ? (
                <DownloadButton runId={run.id} file={name} label="Download" />
              ) : (
                whyNoDownload
              )}
            </Output>
          ))}
          {images.map(({ reference, digest }) => (
            <Output
              key={reference}
              name={reference}
              detail="image"
              digest={digest}
            >
              <CopyTextButton
                text={`${reference}@${digest}`}
                aria-label={`Copy ${reference}`}
              />
            </Output>
          ))}
        </Box>
      </CardContent>
    </Card>
  );
}
