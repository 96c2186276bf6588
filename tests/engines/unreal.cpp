// As much of Unreal and of a game as the tutorial's lines touch.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "squad.h"

using int32 = int;
namespace EEndPlayReason { enum Type { Quit }; }

struct FVector {
    double X, Y, Z;
    FVector(double InX, double InY, double InZ) : X(InX), Y(InY), Z(InZ) {}
};

template <typename T> struct TArray {
    std::vector<T> Items;
    int32 Num() const { return static_cast<int32>(Items.size()); }
    T operator[](int32 Index) const { return Items.at(static_cast<size_t>(Index)); }
    auto begin() const { return Items.begin(); }
    auto end() const { return Items.end(); }
    int32 Find(T Item) const {
        auto Found = std::find(begin(), end(), Item);
        return Found == end() ? -1 : static_cast<int32>(Found - begin());
    }
};

struct AActor {
    FVector Location{0, 0, 0};
    FVector GetActorLocation() const { return Location; }
    void SetActorTickInterval(float) {}
    virtual void BeginPlay() {}
    virtual void Tick(float) {}
    virtual void EndPlay(const EEndPlayReason::Type) {}
};

struct ASoldier : AActor {
    int32 Side;
    float Health = 40, Damage = 8, Range = 6, Speed = 4, Cooldown = 0;
    ASoldier* Target = nullptr;
    ASoldier(int32 InSide, double X) : Side(InSide) { Location = FVector(X, 7, 0); }
    void Attack(ASoldier* Foe) { std::printf("attack %g\n", Foe->Location.X); }
    void MoveTo(FVector Place) { std::printf("move %g %g\n", Place.X, Place.Y); }
};

struct ACommander : AActor {
    using Super = AActor;
    Squad* Ai = nullptr;
    TArray<ASoldier*> Soldiers;
    void BeginPlay() override;
    void Tick(float Seconds) override;
    void EndPlay(const EEndPlayReason::Type Reason) override;
};

#include "tutorial.cpp"

int main() {
    ASoldier Near(0, 10), Far(0, 4), Foe(1, 14);
    ACommander Commander;
    Commander.Soldiers.Items = {&Near, &Far, &Foe};
    Commander.BeginPlay();
    Commander.Tick(0.5f);
    Commander.EndPlay(EEndPlayReason::Quit);
}
