import { useApiHolder } from '@backstage/core-plugin-api';
import { signalApiRef } from '@backstage/plugin-signals-react';
import { SIGNAL_CHANNEL } from '@slipway/backstage-plugin-slipway-common';
import { useCallback, useEffect, useRef, useState } from 'react';

export interface Live<T> {
  /** The last answer. It stays while `error` is set. */
  value?: T;
  error?: Error;
  refresh: () => void;
}

// Signals can be installed yet not get through, as across replicas or behind a proxy.
const POLL_WITH_SIGNALS_MS = 5000;
const POLL_MS = 2000;

/** Calls `load` again whenever Slipway says that something changed. Memoise `load`. `pauseMs` is the least time between two calls, for a costly one. */
export function useLive<T>(load: () => Promise<T>, pauseMs = 0): Live<T> {
  const signals = useApiHolder().get(signalApiRef);
  const [state, setState] = useState<Omit<Live<T>, 'refresh'>>({});
  const current = useRef<() => void>();

  useEffect(() => {
    let isActive = true;
    let isLoading = false;
    let isStale = false;

    async function reload(): Promise<void> {
      isStale = isLoading;
      if (isLoading) return;
      isLoading = true;
      try {
        const value = await load();
        if (isActive) setState({ value });
      } catch (error) {
        if (isActive)
          setState(({ value }) => ({ value, error: error as Error }));
      }
      if (pauseMs) await new Promise(resolve => setTimeout(resolve, pauseMs));
      isLoading = false;
      if (isStale && isActive) await reload();
    }
    function reloadIfShown(): void {
      if (!document.hidden) void reload();
    }

    current.current = reloadIfShown;
    void reload();
    const subscription = signals?.subscribe(SIGNAL_CHANNEL, reloadIfShown);
    const timer = setInterval(
      reloadIfShown,
      signals ? POLL_WITH_SIGNALS_MS : POLL_MS,
    );
    document.addEventListener('visibilitychange', reloadIfShown);
    return () => {
      isActive = false;
      subscription?.unsubscribe();
      clearInterval(timer);
      document.removeEventListener('visibilitychange', reloadIfShown);
    };
  }, [load, signals, pauseMs]);

  const refresh = useCallback(() => current.current?.(), []);
  return { ...state, refresh };
}
