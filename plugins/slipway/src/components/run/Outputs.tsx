import { CopyTextButton } from '@backstage/core-components';
import {
  Card,
  CardContent,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableRow,
  Typography,
} from '@material-ui/core';
import { isFinished, type Run } from '@slipway/backstage-plugin-slipway-common';
import { formatSize } from '../../format';
import { Code } from '../common/layout';
import { DownloadButton } from './DownloadButton';

export function Outputs({ run }: { run: Run }): JSX.Element | null {
  const { files = [], images = [], artifact } = run.outputs ?? {};
  if (files.length + images.length === 0) return null;
  const whyNoDownload =
    run.state === 'Succeeded'
      ? 'The namespace has no artifactRepository'
      : 'Not exported';

  return (
    <Card>
      <CardContent>
        <Typography variant="h6" component="h3">
          Outputs
        </Typography>
        <TableContainer>
          <Table size="small" aria-label="Outputs" style={{ minWidth: 640 }}>
            <TableBody>
              {files.map(({ name, size, sha256 }) => (
                <TableRow key={name}>
                  <TableCell>{name}</TableCell>
                  <TableCell style={{ whiteSpace: 'nowrap' }}>
                    {formatSize(size)}
                  </TableCell>
                  <TableCell>
                    <Code>sha256:{sha256}</Code>
                  </TableCell>
                  <TableCell align="right">
                    {artifact ? (
                      <DownloadButton
                        runId={run.id}
                        file={name}
                        label="Download"
                      />
                    ) : (
                      isFinished(run.state) && whyNoDownload
                    )}
                  </TableCell>
                </TableRow>
              ))}
              {images.map(({ reference, digest }) => (
                <TableRow key={reference}>
                  <TableCell>{reference}</TableCell>
                  <TableCell>Image</TableCell>
                  <TableCell>
                    <Code>{digest}</Code>
                  </TableCell>
                  <TableCell align="right">
                    <CopyTextButton
                      text={`${reference}@${digest}`}
                      aria-label={`Copy ${reference}`}
                    />
                  </TableCell>
                </TableRow>
              ))}
            </TableBody>
          </Table>
        </TableContainer>
      </CardContent>
    </Card>
  );
}
