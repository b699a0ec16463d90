import { parseEntityRef } from '@backstage/catalog-model';
import { useApi } from '@backstage/core-plugin-api';
import { Box, Card, CardActionArea, Typography } from '@material-ui/core';
import { Alert } from '@material-ui/lab';
import {
  API_VERSION,
  type KindInfo,
} from '@slipway/backstage-plugin-slipway-common';
import { useCallback } from 'react';
import { useSearchParams } from 'react-router-dom';
import useAsync from 'react-use/esm/useAsync';
import { slipwayApiRef } from '../../api';
import { useT } from '../../hooks/useT';
import { Heading, Stack } from '../common/layout';
import { useBuildsLink } from '../common/links';
import { Pending } from '../common/Notices';
import { Editor } from './Editor';
import { withManifest } from './manifests';
import { PlacementNote } from './PlacementNote';

const IMPORT = 'import';

function KindChooser({
  kinds,
  onChoose,
}: {
  kinds: KindInfo[];
  onChoose: (kind: string) => void;
}): JSX.Element {
  const { t } = useT();
  const offers = [
    ...kinds.filter(({ isBuild }) => isBuild),
    { kind: IMPORT, description: t('editor.importHint') },
  ];
  return (
    <Box
      display="grid"
      gridGap={16}
      gridTemplateColumns="repeat(auto-fit, minmax(220px, 1fr))"
    >
      {offers.map(({ kind, description }) => (
        <Card key={kind}>
          <CardActionArea
            style={{
              padding: 16,
              height: '100%',
              display: 'grid',
              alignContent: 'start',
              justifyContent: 'start',
            }}
            onClick={() => onChoose(kind)}
          >
            <Typography variant="h6" component="span">
              {kind === IMPORT ? t('editor.import') : kind}
            </Typography>
            <Typography variant="body2" component="span" color="textSecondary">
              {description}
            </Typography>
          </CardActionArea>
        </Card>
      ))}
    </Box>
  );
}

export function CreatePage(): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const buildsLink = useBuildsLink();
  const [search, setSearch] = useSearchParams();
  const entityRef = search.get('entityRef') ?? undefined;
  const { value, error } = useAsync(
    () => Promise.all([api.listKinds(), api.getPlacement({ entityRef })]),
    [api, entityRef],
  );
  const send = useCallback(
    (text: string, dryRun: boolean) =>
      api.createBuilds(text, { entityRef, dryRun }),
    [api, entityRef],
  );
  if (!value || !entityRef) return <Pending error={error} />;

  const [{ items: kinds }, placement] = value;
  const { write } = placement.access;
  const chosen = search.get('kind');
  const info = kinds.find(({ kind }) => kind === chosen);
  const { name } = parseEntityRef(entityRef, { defaultKind: 'component' });
  return (
    <Stack>
      <Heading level="h2">{t('editor.createTitle', { name })}</Heading>
      <PlacementNote placement={placement} />
      {!write.allowed && <Alert severity="warning">{write.reason}</Alert>}
      {write.allowed && !chosen && (
        <KindChooser
          kinds={kinds}
          onChoose={kind => setSearch({ entityRef, kind })}
        />
      )}
      {write.allowed && chosen && (
        <Editor
          key={chosen}
          kinds={kinds}
          placement={placement}
          send={send}
          back={buildsLink(entityRef)}
          initial={
            !info
              ? ''
              : withManifest('', {
                  apiVersion: API_VERSION,
                  kind: info.kind,
                  metadata: { name: '' },
                  spec: info.starter,
                })
          }
        />
      )}
    </Stack>
  );
}
