import type {
  Access,
  RunToken,
} from '@slipway/backstage-plugin-slipway-common';
import type { Knex } from 'knex';
import { randomBytes } from 'node:crypto';
import { hashOf } from '../names';

export interface RunGrant {
  runId: string;
  /** Who asked for the token. What it does is done in their name. */
  by: string;
  access: Access;
}

interface TokenRow {
  hash: string;
  expires_at: string;
  grant: string;
}

/** Keeps only a hash of each token, so that the database gives none away. */
export class RunTokenStore {
  constructor(private readonly db: Knex) {}

  async issue(grant: RunGrant, lifetimeMs: number): Promise<RunToken> {
    const token = randomBytes(32).toString('base64url');
    const expiresAt = new Date(Date.now() + lifetimeMs).toISOString();
    await this.tokens()
      .where('expires_at', '<', new Date().toISOString())
      .delete();
    await this.tokens().insert({
      hash: hashOf(token),
      expires_at: expiresAt,
      grant: JSON.stringify(grant),
    });
    return { token, expiresAt };
  }

  async find(token: string): Promise<RunGrant | undefined> {
    const row = await this.tokens()
      .where({ hash: hashOf(token) })
      .where('expires_at', '>', new Date().toISOString())
      .first();
    return row && JSON.parse(row.grant);
  }

  private tokens(): Knex.QueryBuilder<TokenRow, TokenRow[]> {
    return this.db<TokenRow, TokenRow[]>('run_tokens');
  }
}
