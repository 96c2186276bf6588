/** How near each side is to winning a level: the flags taken, and the seconds seen. */

/** @import { Scene } from "viewer/page/view.js" */
import { isFlag, isTaken } from "viewer/level/model/level.js";
import { blendAt, positionAt, valueAt } from "viewer/model/tracks.js";
import { byId, setShare, setText } from "viewer/page/dom.js";

/** @param {Scene} scene */
export function showProgress({ replay: { alarm, times }, battle }) {
  const flags = [...battle.present, ...battle.lost].filter(isFlag);
  byId("flags").hidden = flags.length < 2;
  setText(byId("flags-taken"), `${flags.filter(isTaken).length} of ${flags.length}`);
  if (!alarm) return;
  const seen = blendAt(alarm.seen, positionAt(times, battle.time));
  const meter = byId("alarm-meter");
  setShare(meter, "--share", seen / alarm.limit);
  meter.ariaValueNow = seen.toFixed(1);
  setText(byId("alarm-seconds"), `${seen.toFixed(1)} of ${alarm.limit} s`);
  const isRising = valueAt(alarm.seen, battle.frame + 1) > seen;
  byId("alarm").classList.toggle("rising", isRising || seen >= alarm.limit);
}
