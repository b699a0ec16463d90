import {
  SECRET_LABEL,
  type Waiting,
} from '@slipway/backstage-plugin-slipway-common';

const HINTS: Record<string, string> = {
  WaitingForSlot:
    "It starts when another run ends. The portal's operator sets maxConcurrentRuns.",
  WaitingForEarlierRun: 'Cancel that run to start this one now.',
  WaitingForSecret: `Create it in the build's namespace, with the label ${SECRET_LABEL}: build.`,
  WaitingForVolume:
    'Check that the storage class exists, or that the cluster has a default one.',
  WaitingForNode:
    "Check the build's nodeSelector, tolerations and resources against the nodes.",
  WaitingForQuota:
    "Lower the build's resources, wait for other pods to end, or have the quota raised.",
  WaitingForRights:
    "Slipway's health page has the rule that the portal's operator must add.",
  WaitingForRollout:
    "If this lasts, see why the Deployment's new pods are not ready.",
  WaitingForBuilder: 'The builders page says what it lacks.',
  WaitingForKpack: "If this lasts, check that kpack's controller runs.",
};

/** What to do about a wait, where there is something. */
export function hintFor({ reason, message }: Waiting): string | undefined {
  return (
    HINTS[reason] ??
    (message.endsWith('to be created.')
      ? "Create it in the build's namespace, or correct the name."
      : undefined)
  );
}
