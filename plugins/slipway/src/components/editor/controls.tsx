import { Box, Button, IconButton, Menu, MenuItem } from '@material-ui/core';
import AddIcon from '@material-ui/icons/Add';
import ArrowDropDownIcon from '@material-ui/icons/ArrowDropDown';
import CloseIcon from '@material-ui/icons/Close';
import { useState, type ReactNode } from 'react';
import { useT } from '../../hooks/useT';
import { labelOf } from './FormContext';

export function Removable({
  label,
  onRemove,
  children,
}: {
  label: string;
  onRemove?: () => void;
  children: ReactNode;
}): JSX.Element {
  const { t } = useT();
  return (
    <Box display="flex" alignItems="flex-start">
      <Box flexGrow={1} minWidth={0}>
        {children}
      </Box>
      {onRemove && (
        <IconButton
          size="small"
          aria-label={t('form.remove', { label })}
          onClick={onRemove}
        >
          <CloseIcon fontSize="small" />
        </IconButton>
      )}
    </Box>
  );
}

export function AddButton({
  label,
  onClick,
}: {
  label: string;
  onClick: () => void;
}): JSX.Element {
  const { t } = useT();
  return (
    <Button
      size="small"
      color="primary"
      startIcon={<AddIcon />}
      aria-label={t('form.add', { label })}
      onClick={onClick}
    >
      {label}
    </Button>
  );
}

export function MoreFields({
  names,
  of,
  onChoose,
}: {
  names: string[];
  of: string;
  onChoose: (name: string) => void;
}): JSX.Element {
  const { t } = useT();
  const [anchor, setAnchor] = useState<HTMLElement>();
  function choose(name: string): void {
    setAnchor(undefined);
    onChoose(name);
  }
  return (
    <>
      <Button
        size="small"
        color="primary"
        endIcon={<ArrowDropDownIcon />}
        aria-haspopup="menu"
        aria-label={t('form.moreOf', { label: of })}
        onClick={event => setAnchor(event.currentTarget)}
      >
        {t('form.more')}
      </Button>
      {anchor && (
        <Menu open anchorEl={anchor} onClose={() => setAnchor(undefined)}>
          {names.map(name => (
            <MenuItem key={name} dense onClick={() => choose(name)}>
              {labelOf(name)}
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
