// A MariaDB server of an app's own, with its data in the store and no network port.
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { PASSWORD } from './task.mjs';

export const MARIADB_PACKAGES = ['mariadb-server-core', 'mariadb-client-core', 'php-cli', 'php-mysql'];

/** Gives `sql`, which runs in `database`, and the `php` command for which this server is `localhost`. */
export async function startMariadb({ store, sh, beside, until }, database) {
  const socket = join(store, 'mariadb.sock');
  const server = [
    '--no-defaults',
    `--datadir=${store}/mariadb`,
    `--user=${userInfo().username}`,
    '--innodb-log-file-size=8M',
  ];
  sh('mariadb-install-db', ...server, '--auth-root-authentication-method=normal', '--skip-test-db');
  beside([
    '/usr/sbin/mariadbd',
    ...server,
    `--socket=${socket}`,
    '--skip-networking',
    '--character-set-server=utf8mb4',
  ]);
  const client = [
    'mariadb',
    '--no-defaults',
    `--socket=${socket}`,
    '--user=root',
    '--default-character-set=utf8mb4',
    '-BNr',
  ];
  await until(() => sh(...client, '-e', 'select 1'));
  sh(
    ...client,
    '-e',
    `create database ${database}; grant all on *.* to boss@localhost identified by '${PASSWORD}' with grant option`,
  );
  return {
    sql: (query) => sh(...client, database, '-e', query).replaceAll('\t', '|'),
    php: ['php', '-d', `mysqli.default_socket=${socket}`],
  };
}
