import { useApi } from '@backstage/core-plugin-api';
import { Typography } from '@material-ui/core';
import { Alert } from '@material-ui/lab';
import type { Build } from '@slipway/backstage-plugin-slipway-common';
import useAsyncFn from 'react-use/esm/useAsyncFn';
import { slipwayApiRef } from '../../api';
import { useT } from '../../hooks/useT';
import { Modal } from '../common/Modal';
import { Notices } from '../common/Notices';

export function ManagedNotice({
  build: { managedBy },
}: {
  build: Build;
}): JSX.Element | null {
  const { t } = useT();
  return managedBy ? (
    <Alert severity="warning">{t('builds.managed', { tool: managedBy })}</Alert>
  ) : null;
}

export function DeleteDialog({
  build,
  onClose,
}: {
  build: Build;
  onClose: () => void;
}): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const [{ loading, error }, action] = useAsyncFn(
    () => api.deleteBuild(build).then(onClose),
    [api, build, onClose],
  );
  return (
    <Modal
      title={t('builds.deleteTitle', { name: build.name })}
      onClose={onClose}
      submit={{
        label: t('builds.delete'),
        isDangerous: true,
        disabled: loading,
        action,
      }}
    >
      <ManagedNotice build={build} />
      <Typography variant="body2">{t('builds.deleteEffect')}</Typography>
      <Notices error={error} />
    </Modal>
  );
}
