import { Box, IconButton, InputBase } from '@material-ui/core';
import KeyboardArrowDownIcon from '@material-ui/icons/KeyboardArrowDown';
import KeyboardArrowUpIcon from '@material-ui/icons/KeyboardArrowUp';
import type { LogLine } from '@slipway/backstage-plugin-slipway-common';
import { useDeferredValue, useMemo } from 'react';
import { useT } from '../../hooks/useT';
import { plainText } from './AnsiText';

interface LogSearchProps {
  lines: LogLine[];
  firstNumber: number;
  search: string;
  chosen?: number;
  onSearch: (search: string) => void;
  onChoose: (line: number) => void;
}

/** Finds lines by their text. `:120` goes to that line. */
export function LogSearch({
  lines,
  firstNumber,
  search,
  chosen = 0,
  onSearch,
  onChoose,
}: LogSearchProps): JSX.Element {
  const { t } = useT();
  const wanted = useDeferredValue(search).toLocaleLowerCase('en-US');
  const found = useMemo(() => {
    if (/^:\d+$/.test(wanted)) return [Number(wanted.slice(1))];
    const numbers: number[] = [];
    if (wanted)
      lines.forEach(
        ({ text }, index) =>
          plainText(text).toLocaleLowerCase('en-US').includes(wanted) &&
          numbers.push(firstNumber + index),
      );
    return numbers;
  }, [lines, firstNumber, wanted]);

  function move(isBack: boolean): void {
    const next = isBack
      ? (found.filter(line => line < chosen).at(-1) ?? found.at(-1))
      : (found.find(line => line > chosen) ?? found[0]);
    if (next) onChoose(next);
  }

  const place = found.indexOf(chosen) + 1;
  return (
    <Box display="flex" alignItems="center" gridGap={4}>
      <InputBase
        type="search"
        value={search}
        placeholder={t('log.search')}
        inputProps={{ 'aria-label': t('log.search') }}
        style={{
          color: 'inherit',
          fontSize: 13,
          width: 160,
          padding: '0 8px',
          border: '1px solid #6e7681',
          borderRadius: 4,
        }}
        onChange={event => onSearch(event.target.value)}
        onKeyDown={event => event.key === 'Enter' && move(event.shiftKey)}
      />
      {search && (
        <>
          <Box role="status" whiteSpace="nowrap">
            {place
              ? t('log.match', {
                  place: String(place),
                  total: String(found.length),
                })
              : t('log.matches', { total: String(found.length) })}
          </Box>
          <IconButton
            size="small"
            color="inherit"
            aria-label={t('log.previous')}
            onClick={() => move(true)}
          >
            <KeyboardArrowUpIcon />
          </IconButton>
          <IconButton
            size="small"
            color="inherit"
            aria-label={t('log.next')}
            onClick={() => move(false)}
          >
            <KeyboardArrowDownIcon />
          </IconButton>
        </>
      )}
    </Box>
  );
}
