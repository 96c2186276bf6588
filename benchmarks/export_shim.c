// Lets Python call an exported player, "player.h", on the records of searoom.micro.situation.
#include <stdint.h>

#include "player.h"

typedef struct {
    double x, y;
    bool is_foe, can_be_hit;
    double health, full_health, damage, hit, range, cooldown;
    int64_t target;
    double min_range, splash, arc_limit, heading_x, heading_y;  // which an export does not read
} Unit;

typedef struct {
    int64_t first, stop;
    double stride, last_x, last_y;
    int64_t quiet;
} Asker;

typedef struct {
    double x, y, room, to_goal, to_home;
} Move;

typedef struct {
    int64_t move, target, shot;
    double bonus;
    bool fires;
} Choice;

const int64_t record_sizes[] = {sizeof(Unit), sizeof(Asker), sizeof(Move), sizeof(Choice)};

Player *create(double look_ahead) { return player_create(look_ahead); }

static void add_unit(Player *ai, const Unit *unit) {
    PlayerSeenUnit *seen = player_add_seen(
        ai, unit->is_foe, unit->x, unit->y, unit->health, unit->damage, unit->range);
    seen->full_health = unit->full_health;
    seen->hit = unit->hit;
    seen->cooldown = unit->cooldown;
    seen->target = (int)unit->target;
    seen->can_be_hit = unit->can_be_hit;
}

static void add_move(Player *ai, const Move *given) {
    PlayerMove *move = player_add_move(ai, given->x, given->y);
    move->room = given->room;
    move->to_goal = given->to_goal;
    move->to_home = given->to_home;
}

void decide(Player *ai, const Unit *units, const Asker *askers, const Move *moves, int move_count,
            int count, Choice *choices) {
    for (int number = 0; number < count; number++) {
        const Asker *asker = &askers[number];
        player_begin_view(ai, asker->stride, asker->last_x, asker->last_y, (int)asker->quiet);
        for (int64_t unit = asker->first; unit < asker->stop; unit++) add_unit(ai, &units[unit]);
        for (int move = 0; move < move_count; move++) add_move(ai, moves++);
        player_choose(ai);
        const PlayerDecision *made = &ai->choice;
        choices[number] = (Choice){made->move, made->target, made->shot, made->bonus, made->fires};
    }
}
