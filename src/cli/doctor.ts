import type { Command } from 'commander';
import { diagnose, diagnoseSettings } from '../app/doctor/diagnose.js';
import { describeDiagnosis } from '../report/diagnosis.js';
import { ExitStatus } from './exit-status.js';
import { withApp } from './lifetime.js';

async function doctor({ live = false, json }: { live?: boolean; json?: boolean }): Promise<void> {
  const diagnosis = await withApp((app) => diagnose(app, live)).catch(diagnoseSettings);
  console.log(json ? JSON.stringify(diagnosis, null, 2) : describeDiagnosis(diagnosis));
  process.exitCode = diagnosis.ok ? ExitStatus.done : ExitStatus.notDone;
}

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('say what was found, what is blocked, and the fix')
    .option('--live', 'also start the browser and ask the model one question')
    .option('--json', 'print data')
    .addHelpText('after', '\nExample:\n  jev-cdp-mcp doctor --live')
    .action(doctor);
}
