/** Asking the service no more often than it answers. */

/**
 * Calls `task` again and again, each time after the pause in milliseconds that it returns.
 * A hidden tab waits.
 * @param {() => Promise<number>} task @param {number} pause @param {AbortSignal} signal
 */
export async function poll(task, pause, signal) {
  let wait = pause;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (signal.aborted) return;
    if (!document.hidden) wait = await task();
  }
}

/**
 * A function that starts `task`, or has it run once more if it is already under way.
 * @param {() => Promise<void>} task @param {(error: unknown) => void} fail
 */
export function oneAtATime(task, fail) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await task().catch(fail);
    }
    isRunning = false;
  };
}
