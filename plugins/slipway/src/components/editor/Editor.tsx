import { LinkButton } from '@backstage/core-components';
import { Button, makeStyles, TextField } from '@material-ui/core';
import { Alert } from '@material-ui/lab';
import type {
  AppliedManifests,
  FieldIssue,
  KindInfo,
  Placement,
} from '@slipway/backstage-plugin-slipway-common';
import { useNavigate } from 'react-router-dom';
import useAsyncFn from 'react-use/esm/useAsyncFn';
import useBeforeUnload from 'react-use/esm/useBeforeUnload';
import useDebounce from 'react-use/esm/useDebounce';
import { useT } from '../../hooks/useT';
import { FIELD, Note, Row, Section, Stack } from '../common/layout';
import { Notices } from '../common/Notices';
import { ConvertedCard, isForeign } from './ConvertedCard';
import { FormContext } from './FormContext';
import { CODE } from './inputs';
import { ManifestCard } from './ManifestCard';
import { issuesIn, pathText, type Manifest } from './manifests';
import { Preview } from './Preview';
import { UploadButton } from './UploadButton';
import { useManifestForm } from './useManifestForm';

export type Checked = Omit<AppliedManifests, 'items'> &
  Partial<AppliedManifests>;

interface EditorProps {
  initial: string;
  kinds: KindInfo[];
  placement: Placement;
  /** The first manifest exists already. */
  isStored?: boolean;
  /** Where to go afterwards. */
  back: string;
  send: (text: string, dryRun: boolean) => Promise<Checked>;
}

const CHECK_DELAY_MS = 600;

const useStyles = makeStyles(({ breakpoints, palette }) => ({
  columns: {
    // The theme's own red is too faint for small text.
    '& label[class*="Mui-error"], & p[class*="Mui-error"], & span[class*="Mui-error"]':
      { color: palette.error[palette.type === 'dark' ? 'light' : 'dark'] },
    display: 'grid',
    gap: 16,
    alignItems: 'start',
    gridTemplateColumns: 'minmax(0, 1fr)',
    [breakpoints.up('md')]: {
      gridTemplateColumns: 'repeat(2, minmax(0, 1fr))',
    },
  },
  side: { [breakpoints.up('md')]: { position: 'sticky', top: 16 } },
}));

/** An empty value would replace a stored one that nobody can see. */
function emptySecretValues(
  manifests: Manifest[],
  message: string,
): FieldIssue[] {
  return manifests.flatMap(({ kind, stringData }, index) =>
    Object.entries((kind === 'Secret' && stringData) || {})
      .filter(([, value]) => !value)
      .map(([key]) => ({
        path: pathText([index, 'stringData', key]),
        message,
      })),
  );
}

export function Editor({
  initial,
  kinds,
  placement,
  isStored = false,
  back,
  send,
}: EditorProps): JSX.Element {
  const { t } = useT();
  const classes = useStyles();
  const navigate = useNavigate();
  const form = useManifestForm(initial, kinds, placement);
  const { text, manifests, problem } = form;
  const [{ value: checked, error, loading }, submit] = useAsyncFn(
    async (dryRun: boolean) => {
      const answer = await send(text, dryRun);
      if (!dryRun) navigate(back);
      return answer;
    },
    [send, text, navigate, back],
  );
  const [, cancelCheck] = useDebounce(
    () =>
      manifests.some(one => one.metadata?.name || isForeign(one)) &&
      submit(true),
    CHECK_DELAY_MS,
    [text],
  );
  const [{ loading: isSaving }, save] = useAsyncFn(() => {
    cancelCheck();
    return submit(false);
  }, [submit, cancelCheck]);
  useBeforeUnload(text !== initial, t('editor.unsaved'));

  const unfilled = emptySecretValues(manifests, t('editor.emptySecret'));
  const issues = [...issuesIn(error), ...unfilled];
  return (
    <FormContext.Provider value={{ ...form, issues }}>
      <div className={classes.columns}>
        <Stack>
          {problem && (
            <Alert severity="error">{t('editor.notYaml', { problem })}</Alert>
          )}
          {!text.trim() && <Note>{t('editor.paste')}</Note>}
          {manifests.some(isForeign) && (
            <ConvertedCard items={checked?.items} />
          )}
          {manifests.map(
            (manifest, index) =>
              manifest.kind &&
              !isForeign(manifest) && (
                <ManifestCard
                  key={index}
                  manifest={manifest}
                  index={index}
                  info={kinds.find(({ kind }) => kind === manifest.kind)}
                  isStored={isStored && index === 0}
                />
              ),
          )}
          <Notices error={form.loadError} />
        </Stack>
        <div className={classes.side}>
          <Stack>
            <Section
              title="YAML"
              actions={
                <Row gap={8}>
                  {!isStored && <UploadButton onText={form.setText} />}
                  <Button
                    variant="contained"
                    color="primary"
                    disabled={
                      isSaving || Boolean(problem) || unfilled.length > 0
                    }
                    onClick={save}
                  >
                    {isStored ? t('editor.save') : t('editor.create')}
                  </Button>
                  <LinkButton to={back}>{t('editor.cancel')}</LinkButton>
                </Row>
              }
            >
              <TextField
                {...FIELD}
                multiline
                minRows={8}
                maxRows={22}
                inputProps={{ ...CODE, 'aria-label': t('editor.manifests') }}
                value={text}
                onChange={event => form.setText(event.target.value)}
              />
            </Section>
            <div aria-busy={loading}>
              <Preview checked={checked} error={error} issues={issues} />
            </div>
          </Stack>
        </div>
      </div>
    </FormContext.Provider>
  );
}
