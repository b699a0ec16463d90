import { messageOf, report } from '../system/report.ts';

/** Runs the step that the command line names, and prints what it gives. */
export function runStep(
  steps: Record<string, (argument?: string) => Promise<string | void>>,
): void {
  const [name, argument] = process.argv.slice(2);
  steps[name](argument).then(
    output => process.stdout.write(output ?? ''),
    error => {
      report(messageOf(error));
      process.exitCode = 1;
    },
  );
}
