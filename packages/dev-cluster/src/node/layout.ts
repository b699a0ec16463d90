/** Where things are as the node sees them. Short, fixed paths keep socket names within their limit. */
export const INSIDE = {
  config: '/run/slipway/config',
  logs: '/run/slipway/logs',
  kubernetes: '/run/slipway/kubernetes',
  debian: '/run/slipway/debian',
  data: '/run/slipway/data',
  /** Fixed by Kubernetes' host-path provisioner. */
  volumes: '/tmp/hostpath_pv',
};
