SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.knex_migrations (
    id integer NOT NULL,
    name character varying(255),
    batch integer,
    migration_time timestamp with time zone
);
CREATE SEQUENCE public.knex_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.knex_migrations_id_seq OWNED BY public.knex_migrations.id;
CREATE TABLE public.knex_migrations_lock (
    index integer NOT NULL,
    is_locked integer
);
CREATE SEQUENCE public.knex_migrations_lock_index_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.knex_migrations_lock_index_seq OWNED BY public.knex_migrations_lock.index;
CREATE TABLE public.log_chunks (
    run_id character varying(64) NOT NULL,
    phase character varying(63) NOT NULL,
    step character varying(63) NOT NULL,
    first_line integer NOT NULL,
    line_count integer NOT NULL,
    size integer NOT NULL,
    is_last boolean NOT NULL,
    "position" text,
    lines text NOT NULL
);
COMMENT ON COLUMN public.log_chunks.first_line IS 'Counted from 0';
COMMENT ON COLUMN public.log_chunks.size IS 'The length of lines';
COMMENT ON COLUMN public.log_chunks."position" IS 'JSON: where to resume the pod''s log';
COMMENT ON COLUMN public.log_chunks.lines IS 'JSON';
CREATE TABLE public.run_intents (
    place character varying(400) NOT NULL,
    noted_at character varying(32) NOT NULL,
    trigger text NOT NULL
);
COMMENT ON COLUMN public.run_intents.place IS 'cluster/namespace/name';
COMMENT ON COLUMN public.run_intents.trigger IS 'JSON';
CREATE TABLE public.run_tokens (
    hash character varying(64) NOT NULL,
    expires_at character varying(32) NOT NULL,
    "grant" text NOT NULL
);
COMMENT ON COLUMN public.run_tokens."grant" IS 'JSON';
CREATE TABLE public.runs (
    seq bigint NOT NULL,
    id character varying(64) NOT NULL,
    cluster character varying(63) NOT NULL,
    namespace character varying(63) NOT NULL,
    entity_ref text,
    build_kind character varying(63) NOT NULL,
    build_name character varying(253) NOT NULL,
    target character varying(64) NOT NULL,
    started_by text,
    announced character varying(16),
    state character varying(16) NOT NULL,
    created_at character varying(32) NOT NULL,
    trigger text,
    record text NOT NULL,
    logs_saved boolean DEFAULT false NOT NULL
);
COMMENT ON COLUMN public.runs.entity_ref IS 'In lower case';
COMMENT ON COLUMN public.runs.target IS 'A hash';
COMMENT ON COLUMN public.runs.announced IS 'The last state that an event was sent for';
COMMENT ON COLUMN public.runs.created_at IS 'ISO 8601, in UTC';
COMMENT ON COLUMN public.runs.trigger IS 'JSON; null if Slipway did not create it';
COMMENT ON COLUMN public.runs.record IS 'JSON';
CREATE SEQUENCE public.runs_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.runs_seq_seq OWNED BY public.runs.seq;
ALTER TABLE ONLY public.knex_migrations ALTER COLUMN id SET DEFAULT nextval('public.knex_migrations_id_seq'::regclass);
ALTER TABLE ONLY public.knex_migrations_lock ALTER COLUMN index SET DEFAULT nextval('public.knex_migrations_lock_index_seq'::regclass);
ALTER TABLE ONLY public.runs ALTER COLUMN seq SET DEFAULT nextval('public.runs_seq_seq'::regclass);
INSERT INTO public.knex_migrations VALUES (1, '20261225000000_init.js', 1, '2026-12-25 12:16:33.99+00');
INSERT INTO public.knex_migrations_lock VALUES (1, 0);
INSERT INTO public.log_chunks VALUES ('done', 'run', 'only', 0, 1, 59, true, NULL, '[{"at":"2026-12-01T10:00:01.5Z","text":"naïve \"text\" ✓"}]');
INSERT INTO public.run_intents VALUES ('local/demo/app-3', '2026-12-25T12:16:34.018Z', '{"reason":"Manual","by":"user:default/guest"}');
INSERT INTO public.runs VALUES (1, 'done', 'local', 'demo', 'component:default/app', 'Pipeline', 'app', '44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', 'user:default/guest', NULL, 'Succeeded', '2026-12-01T10:00:00Z', '{"reason":"Manual","by":"user:default/guest"}', '{"cluster":"local","namespace":"demo","id":"done","name":"app-1","number":1,"entityRef":"component:default/app","build":{"kind":"Pipeline","name":"app"},"target":{"revision":"main"},"state":"Succeeded","parameters":{"site":"harbour"},"createdAt":"2026-12-01T10:00:00Z","finishedAt":"2026-12-01T10:00:02Z","phases":[{"name":"run","state":"Succeeded","steps":[{"name":"only","state":"Succeeded","exitCode":0}]}],"inputs":{"spec.steps[only].script":"true"},"outputs":{"images":[],"files":[],"results":[{"name":"version","value":"1"}]}}', true);
INSERT INTO public.runs VALUES (2, 'open', 'local', 'demo', 'component:default/app', 'Pipeline', 'app', '44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', NULL, NULL, 'Running', '2026-12-02T10:00:00Z', NULL, '{"cluster":"local","namespace":"demo","id":"open","name":"app-2","number":2,"entityRef":"component:default/app","build":{"kind":"Pipeline","name":"app"},"target":{"revision":"main"},"state":"Running","parameters":{"site":"harbour"},"createdAt":"2026-12-02T10:00:00Z","phases":[{"name":"run","state":"Succeeded","steps":[{"name":"only","state":"Succeeded","exitCode":0}]}],"inputs":{"spec.steps[only].script":"true"},"outputs":{"images":[],"files":[],"results":[{"name":"version","value":"1"}]}}', false);
SELECT pg_catalog.setval('public.knex_migrations_id_seq', 1, true);
SELECT pg_catalog.setval('public.knex_migrations_lock_index_seq', 1, true);
SELECT pg_catalog.setval('public.runs_seq_seq', 2, true);
ALTER TABLE ONLY public.knex_migrations_lock
    ADD CONSTRAINT knex_migrations_lock_pkey PRIMARY KEY (index);
ALTER TABLE ONLY public.knex_migrations
    ADD CONSTRAINT knex_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.log_chunks
    ADD CONSTRAINT log_chunks_pkey PRIMARY KEY (run_id, phase, step, first_line);
ALTER TABLE ONLY public.run_intents
    ADD CONSTRAINT run_intents_pkey PRIMARY KEY (place);
ALTER TABLE ONLY public.run_tokens
    ADD CONSTRAINT run_tokens_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_id_unique UNIQUE (id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (seq);
CREATE INDEX run_tokens_expires_at_index ON public.run_tokens USING btree (expires_at);
CREATE INDEX runs_by_age ON public.runs USING btree (created_at, seq);
CREATE INDEX runs_by_build ON public.runs USING btree (cluster, namespace, build_name, created_at, seq);
CREATE INDEX runs_by_entity ON public.runs USING btree (entity_ref, created_at, seq);
CREATE INDEX runs_open ON public.runs USING btree (logs_saved, cluster, namespace);
