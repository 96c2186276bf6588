/** How near each side is to winning a level: the pennants taken, and the seconds seen. */

/** @import { Scene } from "viewer/page/view.js" */
import { isPennant, isTaken } from "viewer/level/model/level.js";
import { blendAt, positionAt, valueAt } from "viewer/model/tracks.js";
import { byId, setShare, setText } from "viewer/page/dom.js";

/** @param {Scene} scene */
export function showProgress({ replay: { alarm, times }, battle }) {
  const pennants = [...battle.present, ...battle.lost].filter(isPennant);
  byId("flags").hidden = pennants.length < 2;
  setText(byId("flags-label"), `${pennants.at(0)?.kind.name}s taken`);
  setText(byId("flags-taken"), `${pennants.filter(isTaken).length} of ${pennants.length}`);
  if (!alarm) return;
  const seen = blendAt(alarm.seen, positionAt(times, battle.time));
  const meter = byId("alarm-meter");
  setShare(meter, "--share", seen / alarm.limit);
  meter.ariaValueNow = seen.toFixed(1);
  setText(byId("alarm-seconds"), `${seen.toFixed(1)} of ${alarm.limit} s`);
  const isRising = valueAt(alarm.seen, battle.frame + 1) > seen;
  byId("alarm").classList.toggle("rising", isRising || seen >= alarm.limit);
}
