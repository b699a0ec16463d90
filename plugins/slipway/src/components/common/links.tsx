import { parseEntityRef } from '@backstage/catalog-model';
import { Link } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import { entityRouteRef } from '@backstage/plugin-catalog-react';
import type { ReactNode } from 'react';
import { runRouteRef } from '../../routes';

/** The address of an entity's Builds tab. */
export function useBuildsLink(): (entityRef: string) => string {
  const entityLink = useRouteRef(entityRouteRef);
  return entityRef => `${entityLink(parseEntityRef(entityRef))}/builds`;
}

export function EntityBuildsLink({
  entityRef,
}: {
  entityRef: string;
}): JSX.Element {
  return (
    <Link to={useBuildsLink()(entityRef)} underline="always">
      {parseEntityRef(entityRef).name}
    </Link>
  );
}

export function RunLink({
  id,
  children,
}: {
  id: string;
  children: ReactNode;
}): JSX.Element {
  return (
    <Link to={useRouteRef(runRouteRef)({ id })} underline="always">
      {children}
    </Link>
  );
}
