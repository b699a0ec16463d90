import {
  useTranslationRef,
  type TranslationFunction,
} from '@backstage/core-plugin-api/alpha';
import { slipwayTranslationRef } from '../translation';

export type Translate = TranslationFunction<typeof slipwayTranslationRef.T>;

export function useT(): { t: Translate } {
  return useTranslationRef(slipwayTranslationRef);
}
