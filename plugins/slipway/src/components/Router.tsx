import { Content } from '@backstage/core-components';
import { Navigate, Route, Routes } from 'react-router-dom';
import { runRouteRef } from '../routes';
import { BuildersPage } from './builders/BuildersPage';
import { RunPage } from './run/RunPage';

export function Router(): JSX.Element {
  return (
    <Content>
      <Routes>
        <Route index element={<Navigate to="builders" replace />} />
        <Route path="builders" element={<BuildersPage />} />
        <Route path={runRouteRef.path} element={<RunPage />} />
      </Routes>
    </Content>
  );
}
