"""Every speed figure beside its peer from the same run, and then the headline ones. Needs Linux."""

import env_speed
import flag_speed
import lagoon_speed
import maps
import paths
import protocol
import queries
import sight
import trees
from smax import smax_rate

if __name__ == "__main__":
    smax = smax_rate()
    print(f"SMAX  {smax:,.0f} simulated seconds per CPU-second")
    flag, flag_compile = flag_speed.main(smax)
    lagoon, lagoon_compile = lagoon_speed.main(smax)
    env_speed.main()
    maps.main()
    trees.main()
    queries.main()
    sight.main()
    protocol.main()
    small, large = paths.main()
    print("\n| Work | Measured | Aim |")
    print(f"| Flag game | {min(flag):.1f}× to {max(flag):.1f}× SMAX | 25× |")
    for name, load in lagoon_speed.LOADS.items():
        print(f"| A full Lagoon match, {name} | {lagoon[name]:.2f}× SMAX | {load.aim:g}× |")
    print(f"| `find_path` at 64² and 256² | {small:.1f}× and {large:.1f}× pyastar2d | 3× and 2× |")
    print(f"| First compile | {flag_compile:.1f} s and {lagoon_compile:.0f} s | 10 s and 45 s |")
