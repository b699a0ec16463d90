import type { ApiProxy } from './ApiProxy';

export interface PortalOptions {
  rules?: object;
  /** Further plain-HTTP registries, which the namespace may push to. */
  registries?: string[];
  features?: any[];
  extensionPoints?: any[];
  /** Added to each entity. */
  entity?: object;
  /** Stands between the backend and the API server. */
  proxy?: ApiProxy;
  /** Has the real catalog and a database for each plugin; `config` says what is in them. */
  isWhole?: boolean;
  /** Only makes the namespaces and rights. */
  isExternal?: boolean;
  /** Further keys of `slipway`, of its cluster, and of the whole config. */
  settings?: object;
  cluster?: { imageBuilder?: string; [key: string]: unknown };
  furtherClusters?: object[];
  furtherNamespaces?: object[];
  config?: object;
}
