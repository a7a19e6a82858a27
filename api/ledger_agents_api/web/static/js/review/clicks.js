// Makes a double click count once. The first click has changed what lies under the pointer, so the second was not aimed.
const DOUBLE_TAP_MS = 400;
const SAME_PLACE_PX = 12;
let last = null;

/** Some phones number every tap 1, so a tap is also judged by its time and place. */
function isRepeat(event) {
  if (!last || !event.detail) return false; // a key press
  const near = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < SAME_PLACE_PX;
  const tapsAgain = matchMedia("(pointer: coarse)").matches && near && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
  const isHarmless = event.target === last.target && !event.target.closest("button, [role=option]"); // selects a word
  return (event.detail > 1 || tapsAgain) && !isHarmless;
}

function swallowRepeat(event) {
  if (isRepeat(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click" && event.detail) last = event;
}

export function countDoubleClicksOnce() {
  for (const type of ["mousedown", "click"]) addEventListener(type, swallowRepeat, true);
}
