import type { Placement } from '@slipway/backstage-plugin-slipway-common';
import { useT } from '../../hooks/useT';
import { Note } from '../common/layout';

export function PlacementNote({
  placement: { cluster, namespace, registries },
}: {
  placement: Placement;
}): JSX.Element {
  const { t } = useT();
  return (
    <Note>
      {t('editor.placement', { place: `${cluster}/${namespace}` })}{' '}
      {registries.length > 0 &&
        t('editor.registries', { prefixes: registries.join(', ') })}
    </Note>
  );
}
