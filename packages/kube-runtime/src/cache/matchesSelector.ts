const SET_TERM = /^(\S+)\s+(in|notin)\s*\((.*)\)$/;
const EQUALITY_TERM = /^([^\s!=]+)\s*(!=|==?)\s*(\S*)$/;
const COMMA_OUTSIDE_PARENTHESES = /,(?![^(]*\))/;

/** Evaluates a label selector that the API server accepts. */
export function matchesSelector(
  selector: string = '',
  labels: Record<string, string> = {},
): boolean {
  return selector
    .split(COMMA_OUTSIDE_PARENTHESES)
    .map(term => term.trim())
    .filter(Boolean)
    .every(term => matchesTerm(term, labels));
}

function matchesTerm(term: string, labels: Record<string, string>): boolean {
  const comparison = SET_TERM.exec(term) ?? EQUALITY_TERM.exec(term);
  if (comparison) {
    const [, key, operator, values] = comparison;
    const found = values.split(',').some(value => value.trim() === labels[key]);
    return operator === 'notin' || operator === '!=' ? !found : found;
  }
  return term.startsWith('!')
    ? !Object.hasOwn(labels, term.slice(1).trim())
    : Object.hasOwn(labels, term);
}
