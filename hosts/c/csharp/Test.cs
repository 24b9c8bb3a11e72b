// clamber from C#, set up as Unity is: +Y up, +Z forward, +X right. The world is a list of upright boxes.
using System;
using System.Collections.Generic;
using System.Numerics;
using Clamber;

static class Vectors
{
    public static Vector3 Managed(this ClamberVec3 v) { return new Vector3(v.x, v.y, v.z); }
    public static ClamberVec3 Native(this Vector3 v) { return new ClamberVec3 { x = v.X, y = v.Y, z = v.Z }; }
}

sealed unsafe class Boxes : World
{
    const float Touch = 1e-5f;
    readonly List<Vector3[]> boxes = new List<Vector3[]>();
    public bool IsBroken, IsMuddy;
    public float WaterLevel = -1;
    public ulong LadderId = ulong.MaxValue;

    public override bool Ladder(ulong id, ref ClamberLadder ladder)
    {
        if (id != LadderId) return false;
        ladder.pose.position = ((boxes[(int)id][0] + boxes[(int)id][1]) / 2).Native();
        ladder.half_extents = ((boxes[(int)id][1] - boxes[(int)id][0]) / 2).Native();
        return true;
    }

    public override bool Water(ClamberVec3 point, ClamberVec3 up, ref ClamberWater water)
    {
        water.depth = WaterLevel - point.y;
        return water.depth > 0;
    }

    public override float Friction(ulong id, uint tag) { return IsMuddy ? 2 : 1; }

    // The last box may be a crate, which never moves, and adds up what it is given.
    public float CrateMass;
    public Vector3 Momentum;
    ulong Last { get { return (ulong)boxes.Count - 1; } }

    public override bool DynamicBody(ulong id, ref ClamberDynamicBody body)
    {
        body.mass = CrateMass;
        body.center = ((boxes[(int)id][0] + boxes[(int)id][1]) / 2).Native();
        return CrateMass > 0 && id == Last;
    }

    public override int DynamicSurfaces(ClamberVec3 center, float radius, ulong* ids, int capacity)
    {
        ids[0] = Last;
        return CrateMass > 0 ? 1 : 0;
    }

    public override void ApplyImpulse(ClamberBodyContact contact)
    {
        if (contact.surface == Last) Momentum += contact.impulse.Managed();
    }

    public void Add(Vector3 low, Vector3 high) { boxes.Add(new[] { low, high }); }

    static Vector3 Nearest(Vector3[] box, Vector3 point) { return Vector3.Clamp(point, box[0], box[1]); }

    // The distance from a box is convex along the segment.
    static Vector3 NearestOnSegment(Vector3[] box, Vector3 a, Vector3 b)
    {
        for (int step = 0; step < 24; step++)
        {
            Vector3 middle = (a + b) / 2;
            if (Vector3.Dot(middle - Nearest(box, middle), b - a) > 0) b = middle; else a = middle;
        }
        return a;
    }

    public override ClamberAnswer CastRay(ref ClamberCast cast, ref ClamberHit hit)
    {
        // A ray is a thin ball here.
        ClamberCast ball = cast;
        ball.radius = 1e-3f;
        return SweepCapsule(ref ball, ref hit) == ClamberAnswer.Hit ? ClamberAnswer.Hit : ClamberAnswer.Clear;
    }

    public override ClamberAnswer SweepCapsule(ref ClamberCast cast, ref ClamberHit hit)
    {
        if (IsBroken) throw new InvalidOperationException("on purpose");
        float best = float.MaxValue;
        for (int index = 0; index < boxes.Count; index++)
        {
            if (cast.is_for_one_surface != 0 && cast.only_surface != (ulong)index) continue;
            if (CrateMass > 0 && (ulong)index == Last && CrateMass <= cast.ignored_mass) continue;
            for (float travel = 0; travel <= cast.max_distance;)
            {
                Vector3 shift = cast.direction.Managed() * travel;
                Vector3 onAxis = NearestOnSegment(boxes[index], cast.a.Managed() + shift, cast.b.Managed() + shift);
                Vector3 point = Nearest(boxes[index], onAxis), normal = point == onAxis ? Vector3.UnitY : Vector3.Normalize(onAxis - point);
                float gap = Vector3.Distance(onAxis, point) - cast.radius, closing = -Vector3.Dot(normal, cast.direction.Managed());
                bool overlaps = travel == 0 && gap < -Touch;
                if (!overlaps && closing <= 1e-6f) break;
                if (gap > Touch) { travel += gap / closing; continue; }
                // An overlap counts as a negative distance, so the deepest wins.
                if ((overlaps ? gap : travel) < best)
                {
                    best = overlaps ? gap : travel;
                    hit.distance = Math.Abs(best);
                    hit.point = point.Native();
                    hit.normal = normal.Native();
                    hit.surface = (ulong)index;
                }
                break;
            }
        }
        return best < 0 ? ClamberAnswer.Overlap : best < float.MaxValue ? ClamberAnswer.Hit : ClamberAnswer.Clear;
    }
}

// Rises at 2 m/s for half a second.
sealed unsafe class Lift : CustomMove
{
    public Lift() : base(sizeof(float)) { }

    public override ClamberRefusal Propose(void* state, ref ClamberSituation now, ref ClamberMoveAnswer answer)
    {
        return now.triggers == 1 ? ClamberRefusal.None : ClamberRefusal.NotWanted;
    }

    public override ClamberNext Step(void* state, ref ClamberSituation now, ref ClamberMoveAnswer answer)
    {
        answer.velocity.y = 2;
        return (*(float*)state += now.dt) < 0.499f ? ClamberNext.Continue : ClamberNext.Finish;
    }
}

static class Test
{
    const float Dt = 1f / 60, AnkleHeight = 0.09f;
    static readonly Boxes world = new Boxes();
    static Character character;
    static FootIk footIk;
    static Figure figure;
    static ClamberFigureOutput posed;
    static ClamberCharacterOutput output;
    static uint began;
    static bool hasFinished;

    static void ExpectNear(string what, double value, double expected, double tolerance)
    {
        if (!(Math.Abs(value - expected) <= tolerance)) throw new Exception($"{what}: {value} is not {expected}");
    }

    // Standing, with one foot 0.14 ahead of the root and the other as far behind.
    static ClamberLeg[] Legs(ClamberPose root)
    {
        var turn = new Quaternion(root.rotation.x, root.rotation.y, root.rotation.z, root.rotation.w);
        Func<float, float, float, ClamberVec3> at = (x, y, z) => (root.position.Managed() + Vector3.Transform(new Vector3(x, y, z), turn)).Native();
        return Array.ConvertAll(new[] { -1f, 1f }, side => new ClamberLeg
        {
            thigh = new ClamberPose { position = at(0.1f * side, 0.9f, 0), rotation = root.rotation },
            knee = at(0.1f * side, 0.5f, 0.07f * side + 0.09f),
            foot = new ClamberPose { position = at(0.1f * side, AnkleHeight, 0.14f * side), rotation = root.rotation },
            toe = at(0.1f * side, 0.02f, 0.14f * side + 0.12f),
        });
    }

    static void Play(string goal, float right, float up, Func<int, bool> isDone)
    {
        for (int frame = 0; frame == 0 || !isDone(frame); frame++)
        {
            if (frame > 900) throw new Exception($"it never finished {goal}: {(ClamberMode)output.mode} at {output.root.position.Managed()}");
            var input = new ClamberCharacterInput { movement = new Vector3(right, 0, up).Native() };
            input.climb.wall_movement = new ClamberVec2 { x = right, y = up };
            hasFinished |= figure.Drive(ref input, Dt);
            output = character.Update(world, input, Dt);
            began |= output.events.began;
            var pose = new ClamberFootIkInput { root = output.root, in_air = output.mode == (uint)ClamberMode.Ground ? 0u : 1u };
            footIk.Update(world, pose, Legs(output.root), Dt);
            figure.Follow(output);
            posed = figure.Update(world, null, Dt);
        }
    }

    static void ExpectThrow<T>(string words, Action action) where T : Exception
    {
        try { action(); } catch (T exception) when (exception.Message.Contains(words)) { return; }
        throw new Exception($"nothing was thrown about {words}");
    }

    static void FindAndTakeALink()
    {
        var yard = new Boxes();
        yard.Add(new Vector3(-9, -1, -9), new Vector3(9, 0, 9));
        yard.Add(new Vector3(-2, 0, 1), new Vector3(2, 3, 5));
        var guard = new Character(new Config(), new Vector3(2, 0, -2).Native());
        var finder = new LinkFinder(guard, new ClamberLinkSearch { spot = new Vector3(0, 0, 0.4f).Native(), direction = Vector3.UnitZ.Native() });
        ClamberLink link;
        while (finder.Advance(yard, 50, out link) == ClamberFinderStatus.Searching) { }
        ExpectNear("the link ends on the roof", link.end.y, 3, 0.005);
        ExpectNear("it tops out", link.moves >> (int)ClamberMove.TopOut & 1, 1, 0);
        ExpectNear("it holds up", LinkFinder.Rehearse(yard, guard, link, new Vector3(0.2f, 0, 0).Native(), 1f / 30) ? 1 : 0, 1, 0);
        var goal = new Vector3(1, 3, 4);
        var pilot = new Pilot(link, new ClamberLink { end = goal.Native() });
        while (pilot.Status <= ClamberPilotStatus.OnLink) output = guard.Update(yard, pilot.Update(yard, guard, Dt), Dt);
        ExpectNear("the guard is at its goal", Vector3.Distance(output.root.position.Managed(), goal), 0, 0.1);
        ExpectThrow<ClamberException>("`link.technique` is 9", () => new Pilot(new ClamberLink { technique = 9 }).Update(yard, guard, Dt));
    }

    static void PushAndFall()
    {
        var yard = new Boxes { CrateMass = 50 };
        yard.Add(new Vector3(-9, -1, -9), new Vector3(9, 0, 9));
        yard.Add(new Vector3(-1, 0, 0.33f), new Vector3(1, 1, 2));
        var config = new Config();
        var pusher = new Character(config, new ClamberVec3());
        var body = new Figure(config);
        for (int frame = 0; frame < 120; frame++)
        {
            body.Follow(pusher.Update(yard, new ClamberCharacterInput { movement = new ClamberVec3 { z = 1 } }, Dt));
            body.Update(yard, null, Dt);
        }
        ExpectNear("800 N for 2 s", yard.Momentum.Z, 1600, 240);
        ExpectNear("a palm on the crate", body.Update(yard, null, Dt).left_palm.z, 0.33, 0.05);
        ExpectNear("its mass to others", pusher.AsNeighbor(7).mass, 80, 0);

        ClamberPose[] fallen = Array.ConvertAll(body.Ragdoll(), bone => bone.pose);
        pusher.Follow(body.GetUp(fallen, new ClamberVec3 { y = 1 }), new ClamberVec3());
        body.Follow(pusher.Update(yard, new ClamberCharacterInput(), Dt));
        ExpectNear("it is getting up", body.Update(yard, null, Dt).is_getting_up, 1, 0);
        ExpectNear("from where it was", Vector3.Distance(body.Humanoid[0].position.Managed(), fallen[0].position.Managed()), 0, 0.02);
    }

    static void Main(string[] arguments)
    {
        PushAndFall();
        FindAndTakeALink();
        world.Add(new Vector3(-50, -1, -50), new Vector3(50, 0, 50));
        for (int step = 0; step < 6; step++) world.Add(new Vector3(-4, 0.17f * step, 1 + 0.3f * step), new Vector3(4, 0.17f * (step + 1), 9));
        world.Add(new Vector3(-1, 1.02f, 5), new Vector3(1, 5.02f, 8));
        var config = new Config();
        config.Set("mover.run_speed", 2);
        // These legs take no steps, so nothing is gained by holding them still.
        config.Load("[foot_ik]\nlocking = false\nlook_ahead = false");
        figure = new Figure(config);
        figure.Fit(config);
        character = new Character(config, new ClamberVec3());
        footIk = new FootIk(config, Legs(new ClamberPose { rotation = new ClamberQuat { w = 1 } }));

        figure.Animations = new Animations(System.IO.File.ReadAllBytes(arguments[0]));
        ExpectThrow<ClamberException>("name", () => figure.Play("Rol"));
        figure.Play("idle");
        Play("a clip", 0, 1, _ => hasFinished);
        ExpectNear("a clip that has the body ignores the stick", output.root.position.z, 0, 0.02);
        ExpectNear("the humanoid has the joints", figure.Humanoid[(int)ClamberHumanoid.Head].position.y, figure.Bones[(int)ClamberJoint.Head].pose.position.y, 1e-4);
        Play("going up the stairs", 0, 1, _ => output.root.position.z > 1.8f);
        GC.Collect();
        Play("standing", 0, 0, frame => frame > 60);
        foreach (ClamberFoot foot in footIk.Feet)
            ExpectNear("an ankle stands over its own step", foot.ankle.y, 0.17 * (Math.Floor((foot.ankle.z + 0.12 - 1) / 0.3) + 1) + AnkleHeight, 0.01);
        ExpectNear("the feet are a step apart", footIk.Feet[1].ankle.y - footIk.Feet[0].ankle.y, 0.17, 0.01);

        Play("climbing the wall", 0, 1, _ => output.root.position.y > 2);
        ClamberCameraInput followed = FollowCamera.InputFor(character);
        ClamberCameraOutput view = new FollowCamera(config).Update(world, followed, 0.02f);
        ExpectNear("the camera is behind the climber", view.pose.position.z, followed.head.z - 4 * Math.Cos(Math.PI / 12), 0.01);
        ExpectNear("it holds 0.35 from the wall", output.root.position.z, 4.65, 0.005);
        Play("holding on", 0, 0, frame => frame >= 60);
        foreach (ClamberVec3 palm in new[] { posed.left_palm, posed.right_palm }) ExpectNear("a palm is on the wall", palm.z, 5, 0.02);
        Play("going right", 1, 0, frame => frame >= 30);
        ExpectNear("right is +X, at 1.2 a second", output.root.position.x, 0.6, 0.05);
        byte[] save = character.Save();
        character = new Character(config, new ClamberVec3());
        character.Load(save);
        var packet = new byte[1200];
        int packed = character.Pack(packet);
        character = new Character(config, new ClamberVec3());
        ExpectNear("a packet is read to its end", character.Unpack(packet), packed, 0);
        Play("rounding the corner", 1, 0, _ => output.root.position.z > 6.2f);
        ExpectNear("it holds the side wall", output.root.position.x, 1.35, 0.005);
        ExpectNear("it faces the side wall", output.turn.forward.x, -1, 0.01);
        Play("topping out", 0, 1, _ => output.mode == (uint)ClamberMode.Ground);
        ExpectNear("it topped out", began >> (int)ClamberMove.TopOut & 1, 1, 0);
        ExpectNear("it stands on the top", output.root.position.y, 5.02, 0.005);

        world.IsMuddy = true;
        Play("wading", 0, 1, frame => frame >= 30);
        ExpectNear("mud halves the speed", output.speed, 1, 0.01);

        CustomMove[] moves = { new Lift() };
        float start = character.Update(world, new ClamberCharacterInput { triggers = 1 }, Dt, moves).root.position.y;
        do output = character.Update(world, new ClamberCharacterInput(), Dt, moves); while (output.climb.custom == 0);
        ExpectNear("a game's own move lifts it", output.root.position.y - start, 1, 0.001);
        world.WaterLevel = 8;
        Play("floating", 0, 0, frame => frame >= 400);
        ExpectNear("it floats", output.root.position.y, 8 - 0.78 * 1.8, 0.005);

        world.WaterLevel = -1;
        world.LadderId = 8;
        world.Add(new Vector3(19.8f, 0, 1), new Vector3(20.3f, 6, 1.1f));
        output = character.Teleport(world, new Vector3(20, 0, 0).Native(), Vector3.UnitZ.Native());
        Play("climbing the ladder", 0, 1, _ => output.mode == (uint)ClamberMode.Ladder && output.root.position.y > 1);
        ExpectNear("it keeps to the ladder's line", output.root.position.x, 20.05, 0.001);
        var fromBeyond = new ClamberWallStick { stick = new ClamberVec2 { x = 1 }, camera_forward = (-Vector3.UnitZ).Native() };
        ExpectNear("seen from beyond, right is the body's left", character.WallMovement(ref fromBeyond).x, -1, 0.001);

        ExpectThrow<ArgumentException>("each ClamberJoint", () => figure.Update(world, new ClamberPose[3], Dt));
        ExpectThrow<ClamberException>("run_sped", () => config.Set("mover.run_sped", 1));
        world.IsBroken = true;
        ExpectThrow<InvalidOperationException>("on purpose", () => character.Update(world, new ClamberCharacterInput(), Dt));
        Console.WriteLine("C#: stairs, wall, corner and top-out are right.");
    }
}
