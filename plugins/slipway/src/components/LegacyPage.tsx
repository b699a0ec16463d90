import { Header, Page } from '@backstage/core-components';
import { Router } from './Router';

/** The new frontend system draws a page's header itself; the legacy one does not. */
export function LegacyPage(): JSX.Element {
  return (
    <Page themeId="tool">
      <Header title="Slipway" />
      <Router />
    </Page>
  );
}
