// The servers that the nodes for mail and files are tested against. Each takes the user `tester` and `PASSWORD`.

import { chmod, chown, mkdir, readdir, readFile, realpath, symlink, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { condaProgram } from './conda.ts';
import { NOBODY, PASSWORD } from './data-stores.ts';
import { unpackWithDependencies } from './debian.ts';
import { isRoot, run } from './program.ts';
import { LOOPBACK, type Place, type ServerKind, untilGreeted } from './server.ts';

function servedByRclone(protocol: 'ftp' | 'sftp'): ServerKind {
  return {
    program: condaProgram('rclone', 'rclone'),
    prepare: async ({ folder }) => void (await mkdir(join(folder, 'files'))),
    arguments: ({ host, port, folder }) => [
      'serve',
      protocol,
      `${folder}/files`,
      `--addr=${host}:${port}`,
      '--user=tester',
      `--pass=${PASSWORD}`,
      '--config=',
      `--cache-dir=${folder}/cache`,
    ],
    url: (port) => `${protocol}://${LOOPBACK}:${port}`,
    probe: untilGreeted,
  };
}

export const FTP = servedByRclone('ftp');
export const SFTP = servedByRclone('sftp');

/** It refuses recipients named `nobody`, and keeps each mail in the Maildir `mail`, with its envelope as headers. */
const SMTP_SERVER = `
import sys, threading
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox
from aiosmtpd.smtp import AuthResult

class Handler(Mailbox):
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith('nobody@'):
            return '550 No such user'
        envelope.rcpt_tos.append(address)
        return '250 OK'

def check(server, session, envelope, mechanism, login):
    return AuthResult(success=login.password == b'${PASSWORD}', handled=False)

host, port, folder = sys.argv[1:]
Controller(Handler(folder + '/mail'), hostname=host, port=int(port), server_hostname='localhost', ready_timeout=60,
           authenticator=check, auth_required=True, auth_require_tls=False).start()
threading.Event().wait()
`;

export const SMTP: ServerKind = {
  // Its own command has no option for a login, so the Python that it comes with runs it.
  program: { ...condaProgram('aiosmtpd', 'python', 'aiosmtpd'), isPrivate: true },
  arguments: ({ host, port, folder }) => ['-c', SMTP_SERVER, host, String(port), folder],
  url: (port) => `smtp://${LOOPBACK}:${port}`,
  probe: untilGreeted,
};

/** In the syntax of Dovecot 2.3, which Debian 12 has. `root` is where it is unpacked. */
function dovecotSettings({ host, port, folder }: Place, root: string, user: string, group: string): string {
  const libraries = join(root, 'usr/lib/dovecot');
  return `
protocols = imap
listen = ${host}
base_dir = ${folder}/run
state_dir = ${folder}/state
libexec_dir = ${libraries}
mail_plugin_dir = ${libraries}/modules
import_environment = LD_LIBRARY_PATH
log_path = /dev/stderr
ssl = no
disable_plaintext_auth = no
auth_failure_delay = 0
default_internal_user = ${user}
default_internal_group = ${group}
default_login_user = ${user}
first_valid_uid = 1
mail_location = maildir:${folder}/mail/%u
mail_fsync = never
passdb {
  driver = static
  args = password=${PASSWORD}
}
userdb {
  driver = static
  args = uid=${user} gid=${group}
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
`;
}

/** One path in its library has no setting. As conda does it, a shorter one is written over it. */
async function installDovecot(aptGet: string, root: string): Promise<void> {
  await unpackWithDependencies(aptGet, 'dovecot-imapd', root);
  const library = await realpath(join(root, 'usr/lib/dovecot/libdovecot.so.0'));
  const fixed = '/usr/lib/dovecot/modules\0';
  await writeFile(
    library,
    (await readFile(library, 'latin1')).replaceAll(fixed, '../modules'.padEnd(fixed.length, '\0')),
    'latin1',
  );
}

/** Any user name has a mailbox. */
export const IMAP: ServerKind = {
  program: {
    name: 'dovecot',
    executable: 'usr/bin/doveconf',
    tools: ['apt-get'],
    install: installDovecot,
    dropsRoot: true,
    advice: 'Install Dovecot 2.3',
  },
  async prepare(place, executable) {
    const root = resolve(executable, '../../..');
    const user = isRoot ? 'nobody' : userInfo().username;
    const group = (await run('id', ['-gn', user])).stdout.trim();
    await chmod(place.folder, 0o755);
    await mkdir(join(place.folder, 'mail'));
    if (isRoot) await chown(join(place.folder, 'mail'), NOBODY, NOBODY);
    await writeFile(join(place.folder, 'dovecot.conf'), dovecotSettings(place, root, user, group));
    const libraries = (await readdir(join(root, 'usr/lib'))).filter((name) => /^dovecot$|-linux-/.test(name));
    await symlink(join(root, 'usr/lib/dovecot/modules'), join(place.folder, 'modules'));
    await symlink(join(root, 'usr/sbin/dovecot'), join(place.folder, 'dovecot'));
    return {
      cwd: place.folder,
      env: {
        LD_LIBRARY_PATH: [...libraries, 'dovecot/modules/old-stats']
          .map((name) => join(root, 'usr/lib', name))
          .join(':'),
      },
    };
  },
  // Dovecot would look for doveconf at a fixed path, only to be started again by it like this.
  arguments: () => [
    '-f',
    'service=master',
    '-c',
    'dovecot.conf',
    '-m',
    'master',
    '-e',
    './dovecot',
    '-F',
    '-c',
    'dovecot.conf',
  ],
  url: (port) => `imap://${LOOPBACK}:${port}`,
  probe: untilGreeted,
};
