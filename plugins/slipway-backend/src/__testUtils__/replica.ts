import { createBackend } from '@backstage/backend-defaults';
import { slipwayPlugin } from '../plugin';

// A backend with Slipway alone, as a process that can be killed.
const backend = createBackend();
backend.add(slipwayPlugin);
backend.start();
