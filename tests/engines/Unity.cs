// As much of Unity and of a game as the tutorial's lines touch.
using System;
using System.Reflection;

namespace UnityEngine {
    public struct Vector3 {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public class Transform { public Vector3 position; }

    public class MonoBehaviour {
        public readonly Transform transform = new Transform();
        public void InvokeRepeating(string method, float delay, float period) { SendMessage(method); }
        public void SendMessage(string method) {
            GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(this, null);
        }
    }
}

public class Soldier : UnityEngine.MonoBehaviour {
    public int side;
    public float health = 40, damage = 8, range = 6, speed = 4, cooldown = 0;
    public Soldier target = null;

    Soldier(int side, float x) { this.side = side; transform.position = new UnityEngine.Vector3(x, 0, 7); }
    public void Attack(Soldier foe) { Console.WriteLine($"attack {foe.transform.position.x}"); }
    public void MoveTo(UnityEngine.Vector3 place) { Console.WriteLine($"move {place.x} {place.z}"); }

    static void Main() {
        var soldiers = new[] { new Soldier(0, 10), new Soldier(0, 4), new Soldier(1, 14) };
        new Commander { soldiers = soldiers }.SendMessage("Start");
    }
}
