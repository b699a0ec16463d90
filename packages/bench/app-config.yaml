# Added to the demo's config. Nothing is pruned or cut, so that there is something to measure.
slipway:
  retention:
    buildRuns: { count: 1000000 }
    history: { count: 1000000 }
  limits:
    logMegabytes: 1000
