// A small managed layer over Native.cs. Copy both into a Unity project that allows unsafe code.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Clamber
{
    public sealed class ClamberException : Exception
    {
        public readonly ClamberStatus Status;

        ClamberException(ClamberStatus status, string message) : base(message) { Status = status; }

        public static unsafe void Check(ClamberStatus status)
        {
            if (status == ClamberStatus.Ok) return;
            throw new ClamberException(status, Marshal.PtrToStringAnsi((IntPtr)Native.clamber_last_error()));
        }
    }

#if !UNITY_5_3_OR_NEWER
    namespace AOT
    {
        // Unity has its own, which ahead-of-time builds need on every callback.
        sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }
    }
#endif

    /// <summary>The game's collision world. An exception from its methods is rethrown by the update that called
    /// them.</summary>
    public abstract unsafe class World
    {
        public abstract ClamberAnswer CastRay(ref ClamberCast cast, ref ClamberHit hit);
        public abstract ClamberAnswer SweepCapsule(ref ClamberCast cast, ref ClamberHit hit);

        /// <summary>Fills in a surface's pose and velocity, or returns false if it is gone. By default nothing
        /// moves.</summary>
        public virtual bool Surface(ulong id, ref ClamberSurface surface) { return true; }

        /// <summary>A surface's friction: 1 is plain ground, 0.1 ice, and 2 mud.</summary>
        public virtual float Friction(ulong id, uint tag) { return 1; }

        /// <summary>Lists the moving surfaces that overlap a sphere, and returns how many. Without it, one that moves
        /// more than the body's width in a frame may tunnel through the body.</summary>
        public virtual int MovingSurfaces(ClamberVec3 center, float radius, ulong* ids, int capacity) { return 0; }

        /// <summary>Fills in the water that a point is in, or returns false if there is none.</summary>
        public virtual bool Water(ClamberVec3 point, ClamberVec3 up, ref ClamberWater water) { return false; }

        /// <summary>Fills in the box that a surface fills, or returns false if it is not marked as a ladder.</summary>
        public virtual bool Ladder(ulong id, ref ClamberLadder ladder) { return false; }

        /// <summary>False for a surface that does not carry a body that stands on it, such as another
        /// character.</summary>
        public virtual bool Carries(ulong id) { return true; }

        /// <summary>Fills in the rigid body that a surface is part of, or returns false if it is not dynamic. A world
        /// that has any obeys each sweep's ignored_mass and only_surface.</summary>
        public virtual bool DynamicBody(ulong id, ref ClamberDynamicBody body) { return false; }

        /// <summary>Lists the surfaces of dynamic bodies that overlap a sphere, and returns how many.</summary>
        public virtual int DynamicSurfaces(ClamberVec3 center, float radius, ulong* ids, int capacity) { return 0; }

        /// <summary>Called after a character's update, for each contact that has an impulse. Apply it to a dynamic body.</summary>
        public virtual void ApplyImpulse(ClamberBodyContact contact) { }

        /// <summary>Lists the other characters that overlap a sphere, from
        /// <see cref="Character.AsNeighbor"/>.</summary>
        public virtual int Neighbors(ClamberVec3 center, float radius, ClamberNeighbor* found, int capacity) { return 0; }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint CastCallback(IntPtr user, ClamberCast* cast, ClamberHit* hit);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint SurfaceCallback(IntPtr user, ulong id, ClamberSurface* surface);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate float FrictionCallback(IntPtr user, ulong id, uint tag);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint MovingCallback(IntPtr user, ClamberVec3* center, float radius, ulong* ids, uint capacity);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint WaterCallback(IntPtr user, ClamberVec3* point, ClamberVec3* up, ClamberWater* water);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint LadderCallback(IntPtr user, ulong id, ClamberLadder* ladder);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint CarriesCallback(IntPtr user, ulong id);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint BodyCallback(IntPtr user, ulong id, ClamberDynamicBody* body);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint NeighborsCallback(IntPtr user, ClamberVec3* center, float radius, ClamberNeighbor* found, uint capacity);

        // Static, so that they are never collected.
        static readonly CastCallback ray = OnRay, sweep = OnSweep;
        static readonly SurfaceCallback surfaceOf = OnSurface;
        static readonly FrictionCallback frictionOf = OnFriction;
        static readonly MovingCallback moving = OnMoving, dynamics = OnDynamic;
        static readonly BodyCallback bodyOf = OnBody;
        static readonly NeighborsCallback others = OnNeighbors;
        static readonly WaterCallback waterAt = OnWater;
        static readonly LadderCallback ladderOf = OnLadder;
        static readonly CarriesCallback carriesOf = OnCarries;
        // No callback may return this, so the library fails the update and changes nothing.
        const uint Threw = uint.MaxValue;
        [ThreadStatic] static Exception thrown;

        static World Of(IntPtr user) { return (World)GCHandle.FromIntPtr(user).Target; }

        internal static uint Keep(Exception exception)
        {
            thrown = thrown ?? exception;
            return Threw;
        }

        [AOT.MonoPInvokeCallback(typeof(CastCallback))]
        static uint OnRay(IntPtr user, ClamberCast* cast, ClamberHit* hit)
        {
            try { return (uint)Of(user).CastRay(ref *cast, ref *hit); } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(CastCallback))]
        static uint OnSweep(IntPtr user, ClamberCast* cast, ClamberHit* hit)
        {
            try { return (uint)Of(user).SweepCapsule(ref *cast, ref *hit); } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(SurfaceCallback))]
        static uint OnSurface(IntPtr user, ulong id, ClamberSurface* surface)
        {
            try { return Of(user).Surface(id, ref *surface) ? 1u : 0u; } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(FrictionCallback))]
        static float OnFriction(IntPtr user, ulong id, uint tag)
        {
            try { return Of(user).Friction(id, tag); } catch (Exception e) { Keep(e); return float.NaN; }
        }

        [AOT.MonoPInvokeCallback(typeof(MovingCallback))]
        static uint OnMoving(IntPtr user, ClamberVec3* center, float radius, ulong* ids, uint capacity)
        {
            try { return (uint)Of(user).MovingSurfaces(*center, radius, ids, (int)capacity); } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(WaterCallback))]
        static uint OnWater(IntPtr user, ClamberVec3* point, ClamberVec3* up, ClamberWater* water)
        {
            try { return Of(user).Water(*point, *up, ref *water) ? 1u : 0u; } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(LadderCallback))]
        static uint OnLadder(IntPtr user, ulong id, ClamberLadder* ladder)
        {
            try { return Of(user).Ladder(id, ref *ladder) ? 1u : 0u; } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(CarriesCallback))]
        static uint OnCarries(IntPtr user, ulong id)
        {
            try { return Of(user).Carries(id) ? 1u : 0u; } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(BodyCallback))]
        static uint OnBody(IntPtr user, ulong id, ClamberDynamicBody* body)
        {
            try { return Of(user).DynamicBody(id, ref *body) ? 1u : 0u; } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(MovingCallback))]
        static uint OnDynamic(IntPtr user, ClamberVec3* center, float radius, ulong* ids, uint capacity)
        {
            try { return (uint)Of(user).DynamicSurfaces(*center, radius, ids, (int)capacity); } catch (Exception e) { return Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(NeighborsCallback))]
        static uint OnNeighbors(IntPtr user, ClamberVec3* center, float radius, ClamberNeighbor* found, uint capacity)
        {
            try { return (uint)Of(user).Neighbors(*center, radius, found, (int)capacity); } catch (Exception e) { return Keep(e); }
        }

        /// <summary>The callbacks for one call into <see cref="Native"/>. Pass its status to <see cref="Return"/>.</summary>
        public ClamberWorld Lend()
        {
            return new ClamberWorld
            {
                size = (uint)sizeof(ClamberWorld),
                user = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(this)),
                cast_ray = (void*)Marshal.GetFunctionPointerForDelegate(ray),
                sweep_capsule = (void*)Marshal.GetFunctionPointerForDelegate(sweep),
                surface = (void*)Marshal.GetFunctionPointerForDelegate(surfaceOf),
                friction = (void*)Marshal.GetFunctionPointerForDelegate(frictionOf),
                moving_surfaces = (void*)Marshal.GetFunctionPointerForDelegate(moving),
                water = (void*)Marshal.GetFunctionPointerForDelegate(waterAt),
                ladder = (void*)Marshal.GetFunctionPointerForDelegate(ladderOf),
                carries = (void*)Marshal.GetFunctionPointerForDelegate(carriesOf),
                dynamic_body = (void*)Marshal.GetFunctionPointerForDelegate(bodyOf),
                dynamic_surfaces = (void*)Marshal.GetFunctionPointerForDelegate(dynamics),
                neighbors = (void*)Marshal.GetFunctionPointerForDelegate(others),
            };
        }

        public static void Return(ClamberWorld lent, ClamberStatus status)
        {
            GCHandle.FromIntPtr((IntPtr)lent.user).Free();
            Exception exception = thrown;
            thrown = null;
            if (exception != null) System.Runtime.ExceptionServices.ExceptionDispatchInfo.Capture(exception).Throw();
            ClamberException.Check(status);
        }
    }

    /// <summary>A move of the game's own. An exception from its methods is rethrown by the update that called
    /// them.</summary>
    public abstract unsafe class CustomMove
    {
        /// <summary>The move's mutable state. Copy it along with the character's bytes. The methods are given a pointer
        /// to a copy, which is kept if the update succeeds.</summary>
        public readonly byte[] State;
        /// <summary>Set its rules, the modes that it starts from, and its counts of points and vectors.</summary>
        public ClamberCustomMove Settings;

        protected CustomMove(int stateSize) { State = new byte[stateSize]; }

        /// <summary>Returns None to start.</summary>
        public abstract ClamberRefusal Propose(void* state, ref ClamberSituation now, ref ClamberMoveAnswer answer);
        public abstract ClamberNext Step(void* state, ref ClamberSituation now, ref ClamberMoveAnswer answer);
        public virtual void Holds(void* state, ref ClamberBody body, ref ClamberHolds holds) { }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate uint StepCallback(IntPtr user, void* state, ClamberSituation* now, ClamberMoveAnswer* answer);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void HoldsCallback(IntPtr user, void* state, ClamberBody* body, ClamberHolds* holds);

        static readonly StepCallback propose = OnPropose, step = OnStep;
        static readonly HoldsCallback holdsOf = OnHolds;
        GCHandle self, pinned;

        static CustomMove Of(IntPtr user) { return (CustomMove)GCHandle.FromIntPtr(user).Target; }

        [AOT.MonoPInvokeCallback(typeof(StepCallback))]
        static uint OnPropose(IntPtr user, void* state, ClamberSituation* now, ClamberMoveAnswer* answer)
        {
            try { return (uint)Of(user).Propose(state, ref *now, ref *answer); } catch (Exception e) { return World.Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(StepCallback))]
        static uint OnStep(IntPtr user, void* state, ClamberSituation* now, ClamberMoveAnswer* answer)
        {
            try { return (uint)Of(user).Step(state, ref *now, ref *answer); } catch (Exception e) { return World.Keep(e); }
        }

        [AOT.MonoPInvokeCallback(typeof(HoldsCallback))]
        static void OnHolds(IntPtr user, void* state, ClamberBody* body, ClamberHolds* holds)
        {
            try { Of(user).Holds(state, ref *body, ref *holds); } catch (Exception e) { World.Keep(e); holds->left_hand.normal.x = float.NaN; }
        }

        internal ClamberCustomMove Lend()
        {
            self = GCHandle.Alloc(this);
            pinned = GCHandle.Alloc(State, GCHandleType.Pinned);
            ClamberCustomMove lent = Settings;
            lent.size = (uint)sizeof(ClamberCustomMove);
            lent.user = (void*)GCHandle.ToIntPtr(self);
            lent.state = (void*)pinned.AddrOfPinnedObject();
            lent.state_size = (uint)State.Length;
            lent.propose = (void*)Marshal.GetFunctionPointerForDelegate(propose);
            lent.step = (void*)Marshal.GetFunctionPointerForDelegate(step);
            lent.holds = (void*)Marshal.GetFunctionPointerForDelegate(holdsOf);
            return lent;
        }

        internal void Return()
        {
            self.Free();
            pinned.Free();
        }
    }

    /// <summary>The settings of every controller. It starts with Unity's axes and units.</summary>
    public sealed unsafe class Config
    {
        public readonly byte[] Bytes = new byte[Native.clamber_config_size()];

        public Config(ClamberAxes axes = ClamberAxes.YUpLeftHanded, float unitsPerMetre = 1)
        {
            fixed (byte* self = Bytes)
                ClamberException.Check(Native.clamber_config_init((ClamberConfig*)self, (uint)Bytes.Length, (uint)axes, unitsPerMetre));
        }

        /// <summary>Sets a number or a flag, such as "climb.wall.speed".</summary>
        public void Set(string name, float value)
        {
            fixed (byte* self = Bytes, text = Encoding.UTF8.GetBytes(name + "\0"))
                ClamberException.Check(Native.clamber_config_set((ClamberConfig*)self, text, value));
        }

        /// <summary>Applies the settings in a TOML text.</summary>
        public void Load(string toml)
        {
            fixed (byte* self = Bytes, text = Encoding.UTF8.GetBytes(toml + "\0"))
                ClamberException.Check(Native.clamber_config_load((ClamberConfig*)self, text));
        }
    }

    /// <summary>A whole character. To roll it back, copy its bytes.</summary>
    public sealed unsafe class Character
    {
        public readonly byte[] Bytes = new byte[Native.clamber_character_size()];

        public Character(Config config, ClamberVec3 feet)
        {
            fixed (byte* self = Bytes, settings = config.Bytes)
                ClamberException.Check(Native.clamber_character_init((ClamberCharacter*)self, (uint)Bytes.Length, (ClamberConfig*)settings, feet));
        }

        public ClamberCharacterOutput Update(World world, ClamberCharacterInput input, float dt)
        {
            input.size = (uint)sizeof(ClamberCharacterInput);
            var output = new ClamberCharacterOutput { size = (uint)sizeof(ClamberCharacterOutput) };
            ClamberWorld lent = world.Lend();
            fixed (byte* self = Bytes)
                World.Return(lent, Native.clamber_character_update((ClamberCharacter*)self, &lent, &input, dt, &output));
            for (int index = 0; index < output.contact_count; index++)
            {
                ClamberBodyContact contact = Contact(output, index);
                if (contact.impulse.x != 0 || contact.impulse.y != 0 || contact.impulse.z != 0) world.ApplyImpulse(contact);
            }
            return output;
        }

        /// <summary>The output's contact at this index, which must be under contact_count.</summary>
        public static ClamberBodyContact Contact(ClamberCharacterOutput output, int index)
        {
            if ((uint)index >= output.contact_count) throw new ArgumentOutOfRangeException(nameof(index));
            return (&output.contacts_0)[index];
        }

        /// <summary>Describes it for other characters' <see cref="World.Neighbors"/>. `surface` is its collider's
        /// id.</summary>
        public ClamberNeighbor AsNeighbor(ulong surface)
        {
            ClamberNeighbor neighbor;
            fixed (byte* self = Bytes)
                ClamberException.Check(Native.clamber_character_as_neighbor((ClamberCharacter*)self, surface, &neighbor));
            return neighbor;
        }

        /// <summary>Suspends it until it is teleported, and moves it to follow a ragdoll or a cut-scene.</summary>
        public void Follow(ClamberPose root, ClamberVec3 velocity)
        {
            fixed (byte* self = Bytes)
            {
                ClamberException.Check(Native.clamber_character_suspend((ClamberCharacter*)self));
                ClamberException.Check(Native.clamber_character_follow((ClamberCharacter*)self, root, velocity));
            }
        }

        /// <summary>Updates it with the game's own moves. Pass the same ones every frame.</summary>
        public ClamberCharacterOutput Update(World world, ClamberCharacterInput input, float dt, CustomMove[] moves)
        {
            ClamberCustomMove* lent = stackalloc ClamberCustomMove[moves.Length];
            input.moves = lent;
            try
            {
                for (input.move_count = 0; input.move_count < moves.Length; input.move_count++)
                    lent[input.move_count] = moves[input.move_count].Lend();
                return Update(world, input, dt);
            }
            finally
            {
                for (int index = 0; index < input.move_count; index++) moves[index].Return();
            }
        }

        /// <summary>Turns a camera-relative stick into the input's wall movement.</summary>
        public ClamberVec2 WallMovement(ref ClamberWallStick wallStick)
        {
            wallStick.size = (uint)sizeof(ClamberWallStick);
            fixed (byte* self = Bytes)
            fixed (ClamberWallStick* stick = &wallStick)
                ClamberException.Check(Native.clamber_wall_stick_update(stick, self));
            return wallStick.wall_movement;
        }

        public ClamberCharacterOutput Teleport(World world, ClamberVec3 feet, ClamberVec3 facing)
        {
            var output = new ClamberCharacterOutput { size = (uint)sizeof(ClamberCharacterOutput) };
            ClamberWorld lent = world.Lend();
            fixed (byte* self = Bytes)
                World.Return(lent, Native.clamber_character_teleport((ClamberCharacter*)self, &lent, feet, facing, &output));
            return output;
        }

        /// <summary>The state, without the config, as bytes that load on any platform and in any later release.</summary>
        public byte[] Save()
        {
            uint length;
            fixed (byte* self = Bytes)
            {
                ClamberException.Check(Native.clamber_character_save((ClamberCharacter*)self, null, 0, &length));
                var save = new byte[length];
                fixed (byte* into = save)
                    ClamberException.Check(Native.clamber_character_save((ClamberCharacter*)self, into, length, &length));
                return save;
            }
        }

        public void Load(byte[] save)
        {
            fixed (byte* self = Bytes, from = save)
                ClamberException.Check(Native.clamber_character_load((ClamberCharacter*)self, from, (uint)save.Length));
        }

        /// <summary>Writes the state as a packet for a network, and gives its length. 1,200 bytes are always
        /// enough.</summary>
        public int Pack(byte[] buffer)
        {
            uint length;
            fixed (byte* self = Bytes, into = buffer)
                ClamberException.Check(Native.clamber_character_pack((ClamberCharacter*)self, into, (uint)buffer.Length, &length));
            return (int)length;
        }

        /// <summary>Takes the state from the packet at the start of the buffer, and gives its length.</summary>
        public int Unpack(byte[] buffer)
        {
            uint used;
            fixed (byte* self = Bytes, from = buffer)
                ClamberException.Check(Native.clamber_character_unpack((ClamberCharacter*)self, from, (uint)buffer.Length, &used));
            return (int)used;
        }
    }

    /// <summary>A set that `clamber animations` baked. Any number of figures may share it.</summary>
    public sealed unsafe class Animations
    {
        internal readonly byte[] Bytes = new byte[Native.clamber_animations_size()];
        // The library keeps a pointer to the set, so it is in unmanaged memory, which the collector can't move.
        readonly IntPtr baked;

        public Animations(byte[] set)
        {
            baked = Marshal.AllocHGlobal(Math.Max(set.Length, 1));
            Marshal.Copy(set, 0, baked, set.Length);
            fixed (byte* self = Bytes)
                ClamberException.Check(Native.clamber_animations_init((ClamberAnimations*)self, (uint)Bytes.Length, (byte*)baked, (uint)set.Length));
        }

        ~Animations() { Marshal.FreeHGlobal(baked); }
    }

    /// <summary>A whole posed body. Each update fills in <see cref="Bones"/> and <see cref="Feet"/>.</summary>
    public sealed unsafe class Figure
    {
        public readonly byte[] Bytes = new byte[Native.clamber_figure_size()];
        /// <summary>By <see cref="ClamberJoint"/>. Give each of your bones its world rotation, in this order.</summary>
        public readonly ClamberBone[] Bones = new ClamberBone[(int)ClamberJoint.Count];
        /// <summary>World poses by <see cref="ClamberHumanoid"/>, and their blend weights over the game's own
        /// animation.</summary>
        public readonly ClamberPose[] Humanoid = new ClamberPose[(int)ClamberHumanoid.Count];
        public readonly float[] HumanoidWeights = new float[(int)ClamberHumanoid.Count];
        public readonly ClamberFoot[] Feet = new ClamberFoot[2];
        /// <summary>Set its weights and curves. <see cref="Follow(ClamberCharacterOutput)"/> sets what the body does.</summary>
        public ClamberFigureInput Input = new ClamberFigureInput { size = (uint)sizeof(ClamberFigureInput) };
        /// <summary>Clips that replace the procedural walk.</summary>
        public Animations Animations;
        /// <summary>The clip that <see cref="Play"/> started. Roll it back with the character.</summary>
        public ClamberOneShot OneShot;
        ClamberFigureInput before;

        /// <summary>A default human rig as tall as the config's capsule, for a game with no skeleton.</summary>
        public Figure(Config config)
        {
            fixed (byte* self = Bytes, settings = config.Bytes)
                ClamberException.Check(Native.clamber_figure_init_human((ClamberFigure*)self, (uint)Bytes.Length, (ClamberConfig*)settings));
        }

        /// <summary>From the rest pose of each ClamberJoint, or of each ClamberHumanoid, and the toe joints, in the root's space.</summary>
        public Figure(Config config, ClamberPose[] rest, ClamberVec3 leftToe, ClamberVec3 rightToe)
        {
            bool isHumanoid = rest?.Length == Humanoid.Length;
            fixed (byte* self = Bytes, settings = config.Bytes)
            fixed (ClamberPose* joints = isHumanoid ? rest : OneEach(rest))
                ClamberException.Check(isHumanoid
                    ? Native.clamber_figure_init_humanoid((ClamberFigure*)self, (uint)Bytes.Length, (ClamberConfig*)settings, joints, leftToe, rightToe)
                    : Native.clamber_figure_init((ClamberFigure*)self, (uint)Bytes.Length, (ClamberConfig*)settings, joints, leftToe, rightToe));
        }

        /// <summary>Starts a clip of <see cref="Animations"/>.</summary>
        public void Play(string name, bool upperBody = false, bool looping = false, float speed = 1)
        {
            var started = new ClamberOneShot();
            fixed (byte* set = Animations?.Bytes, text = Encoding.UTF8.GetBytes(name + "\0"))
                ClamberException.Check(Native.clamber_one_shot_start(&started, (ClamberAnimations*)set, text));
            GC.KeepAlive(Animations);
            started.upper_body = (byte)(upperBody ? 1 : 0);
            started.looping = (byte)(looping ? 1 : 0);
            started.speed = speed;
            OneShot = started;
        }

        /// <summary>Call this before each of the character's steps. It adds the clip's root motion to that step's
        /// input, and returns whether the clip has just ended.</summary>
        public bool Drive(ref ClamberCharacterInput input, float dt)
        {
            if (OneShot.is_playing == 0) return false;
            var played = new ClamberOneShotOutput { size = (uint)sizeof(ClamberOneShotOutput) };
            input.size = (uint)sizeof(ClamberCharacterInput);
            fixed (byte* self = Bytes, set = Animations?.Bytes)
            fixed (ClamberOneShot* playing = &OneShot)
            fixed (ClamberCharacterInput* orders = &input)
            {
                ClamberException.Check(Native.clamber_one_shot_update(playing, (ClamberAnimations*)set, (ClamberFigure*)self, Input.root, Input.mode, dt, &played));
                ClamberException.Check(Native.clamber_one_shot_apply(&played, orders));
            }
            GC.KeepAlive(Animations);
            return played.finished >= 0;
        }

        /// <summary>Writes its sizes into a config, so that a character made from that puts its holds within reach.</summary>
        public void Fit(Config config)
        {
            fixed (byte* self = Bytes, settings = config.Bytes)
                ClamberException.Check(Native.clamber_figure_fit((ClamberFigure*)self, (ClamberConfig*)settings));
        }

        /// <summary>Call this after each of the character's steps.</summary>
        public void Follow(ClamberCharacterOutput output)
        {
            ClamberFigureInput last = Input;
            fixed (ClamberFigureInput* input = &Input)
                ClamberException.Check(Native.clamber_figure_follow_character(input, &output));
            Input.one_shot = OneShot;
            before = before.size == 0 ? Input : last;
        }

        /// <summary>Poses the bones. `animated` is each joint in world space, or null for the figure to animate itself.
        /// `alpha` is the lerp factor from the previous fixed step (0) to the latest (1).</summary>
        public ClamberFigureOutput Update(World world, ClamberPose[] animated, float dt, float alpha = 1)
        {
            var output = new ClamberFigureOutput { size = (uint)sizeof(ClamberFigureOutput) };
            for (int index = 0; index < Bones.Length; index++) Bones[index].size = (uint)sizeof(ClamberBone);
            for (int index = 0; index < Feet.Length; index++) Feet[index].size = (uint)sizeof(ClamberFoot);
            ClamberFigureInput input = Input, earlier = before;
            fixed (byte* self = Bytes, set = Animations?.Bytes)
            fixed (ClamberPose* joints = OneEach(animated), humanoid = Humanoid)
            fixed (float* weights = HumanoidWeights)
            fixed (ClamberBone* bones = Bones)
            fixed (ClamberFoot* feet = Feet)
            {
                input.animated = joints;
                input.animations = (ClamberAnimations*)set;
                input.before = earlier.size == 0 ? null : &earlier;
                input.alpha = alpha;
                ClamberWorld lent = world.Lend();
                World.Return(lent, Native.clamber_figure_update((ClamberFigure*)self, &lent, &input, dt, &output, bones, feet));
                ClamberException.Check(Native.clamber_figure_get_humanoid((ClamberFigure*)self, bones, humanoid, weights));
            }
            GC.KeepAlive(Animations);
            return output;
        }

        /// <summary>Each ClamberHumanoid's pose and velocity as of the latest update, to start a ragdoll from.</summary>
        public ClamberBoneMotion[] Ragdoll()
        {
            var motions = new ClamberBoneMotion[Humanoid.Length];
            fixed (byte* self = Bytes)
            fixed (ClamberBoneMotion* bones = motions)
                ClamberException.Check(Native.clamber_figure_get_ragdoll((ClamberFigure*)self, bones));
            return motions;
        }

        /// <summary>Gets up from each ClamberHumanoid's pose over the next updates. Teleport the character to the
        /// returned root.</summary>
        public ClamberPose GetUp(ClamberPose[] fallen, ClamberVec3 up)
        {
            if (fallen?.Length != Humanoid.Length) throw new ArgumentException("there must be a pose for each ClamberHumanoid");
            ClamberPose root;
            fixed (byte* self = Bytes)
            fixed (ClamberPose* bodies = fallen)
                ClamberException.Check(Native.clamber_figure_get_up((ClamberFigure*)self, bodies, uint.MaxValue, up, &root));
            before = default(ClamberFigureInput);
            return root;
        }

        static ClamberPose[] OneEach(ClamberPose[] joints)
        {
            if (joints == null || joints.Length == (int)ClamberJoint.Count) return joints;
            throw new ArgumentException("there must be a pose for each ClamberJoint");
        }
    }

    /// <summary>The foot solver. Each update fills in <see cref="Feet"/>.</summary>
    public sealed unsafe class FootIk
    {
        public readonly byte[] Bytes;
        public readonly ClamberFoot[] Feet;

        public FootIk(Config config, ClamberLeg[] rest)
        {
            Bytes = new byte[Native.clamber_foot_ik_size((uint)rest.Length)];
            Feet = new ClamberFoot[rest.Length];
            fixed (byte* self = Bytes, settings = config.Bytes)
            fixed (ClamberLeg* legs = WithSizes(rest))
                ClamberException.Check(Native.clamber_foot_ik_init((ClamberFootIk*)self, (uint)Bytes.Length, (ClamberConfig*)settings, legs, (uint)rest.Length));
        }

        public ClamberFootIkOutput Update(World world, ClamberFootIkInput input, ClamberLeg[] animated, float dt)
        {
            var output = new ClamberFootIkOutput { size = (uint)sizeof(ClamberFootIkOutput) };
            fixed (byte* self = Bytes)
            fixed (ClamberLeg* legs = WithSizes(animated))
            fixed (ClamberFoot* feet = Feet)
            {
                input.size = (uint)sizeof(ClamberFootIkInput);
                input.legs = legs;
                ClamberWorld lent = world.Lend();
                World.Return(lent, Native.clamber_foot_ik_update((ClamberFootIk*)self, &lent, &input, dt, &output, feet));
            }
            return output;
        }

        ClamberLeg[] WithSizes(ClamberLeg[] legs)
        {
            if (legs.Length != Feet.Length) throw new ArgumentException("there must be as many legs as at rest");
            for (int index = 0; index < legs.Length; index++)
            {
                legs[index].size = (uint)sizeof(ClamberLeg);
                Feet[index].size = (uint)sizeof(ClamberFoot);
            }
            return legs;
        }
    }

    /// <summary>A third-person camera that keeps a character in sight. Its settings are the config's <c>camera</c> table.</summary>
    public sealed unsafe class FollowCamera
    {
        public readonly byte[] Bytes = new byte[Native.clamber_camera_size()];

        public FollowCamera(Config config)
        {
            fixed (byte* self = Bytes, settings = config.Bytes)
                ClamberException.Check(Native.clamber_camera_init((ClamberCamera*)self, (uint)Bytes.Length, (ClamberConfig*)settings));
        }

        /// <summary>Set the result's <c>orbit</c>. If the body is interpolated between fixed steps, offset <c>head</c>
        /// to match.</summary>
        public static ClamberCameraInput InputFor(Character character)
        {
            var input = new ClamberCameraInput { size = (uint)sizeof(ClamberCameraInput) };
            fixed (byte* body = character.Bytes)
                ClamberException.Check(Native.clamber_character_camera_input((ClamberCharacter*)body, &input));
            return input;
        }

        public ClamberCameraOutput Update(World world, ClamberCameraInput input, float dt)
        {
            var output = new ClamberCameraOutput { size = (uint)sizeof(ClamberCameraOutput) };
            input.size = (uint)sizeof(ClamberCameraInput);
            ClamberWorld lent = world.Lend();
            fixed (byte* self = Bytes)
                World.Return(lent, Native.clamber_camera_update((ClamberCamera*)self, &lent, &input, dt, &output));
            return output;
        }
    }

    /// <summary>Finds the links from one spot in one direction, by simulating a copy of a character.</summary>
    public sealed unsafe class LinkFinder
    {
        public readonly byte[] Bytes = new byte[Native.clamber_link_finder_size()];

        public LinkFinder(Character character, ClamberLinkSearch search)
        {
            search.size = (uint)sizeof(ClamberLinkSearch);
            fixed (byte* self = Bytes, body = character.Bytes)
                ClamberException.Check(Native.clamber_link_finder_init((ClamberLinkFinder*)self, (uint)Bytes.Length, (ClamberCharacter*)body, &search));
        }

        /// <summary>Simulates up to <c>frames</c> more frames. A link ends wherever the body stands.</summary>
        public ClamberFinderStatus Advance(World world, int frames, out ClamberLink link)
        {
            var found = new ClamberLink { size = (uint)sizeof(ClamberLink) };
            uint finding;
            ClamberWorld lent = world.Lend();
            fixed (byte* self = Bytes)
                World.Return(lent, Native.clamber_link_finder_advance((ClamberLinkFinder*)self, &lent, null, null, (uint)frames, &found, &finding));
            link = found;
            return (ClamberFinderStatus)finding;
        }

        /// <summary>Whether a copy of the character crosses the link, starting at <c>start + offset</c>.</summary>
        public static bool Rehearse(World world, Character character, ClamberLink link, ClamberVec3 offset, float dt)
        {
            link.size = (uint)sizeof(ClamberLink);
            uint hasArrived;
            ClamberWorld lent = world.Lend();
            fixed (byte* body = character.Bytes)
                World.Return(lent, Native.clamber_link_rehearse(&link, (ClamberCharacter*)body, &lent, offset, dt, &hasArrived));
            return hasArrived != 0;
        }
    }

    /// <summary>Turns one path into a character's input. To roll it back, copy its bytes.</summary>
    public sealed unsafe class Pilot
    {
        public readonly byte[] Bytes = new byte[Native.clamber_pilot_size()];
        /// <summary>The walking speed, and the path's frame of reference.</summary>
        public ClamberPilotInput Input;
        public ClamberPilotStatus Status { get; private set; }
        readonly ClamberLink[] path;

        /// <summary>A corner of the path is a link with only its <c>end</c> set.</summary>
        public Pilot(params ClamberLink[] path)
        {
            this.path = Array.ConvertAll(path, link => { link.size = (uint)sizeof(ClamberLink); return link; });
            fixed (byte* self = Bytes)
                ClamberException.Check(Native.clamber_pilot_init((ClamberPilot*)self, (uint)Bytes.Length));
        }

        public ClamberCharacterInput Update(World world, Character character, float dt)
        {
            var orders = new ClamberCharacterInput { size = (uint)sizeof(ClamberCharacterInput) };
            var output = new ClamberPilotOutput { size = (uint)sizeof(ClamberPilotOutput) };
            ClamberPilotInput input = Input;
            input.size = (uint)sizeof(ClamberPilotInput);
            input.path_length = (uint)path.Length;
            ClamberWorld lent = world.Lend();
            fixed (byte* self = Bytes, body = character.Bytes)
            fixed (ClamberLink* first = path)
            {
                input.path = first;
                World.Return(lent, Native.clamber_pilot_update((ClamberPilot*)self, (ClamberCharacter*)body, &lent, &input, dt, &orders, &output));
            }
            Status = (ClamberPilotStatus)output.status;
            return orders;
        }
    }
}
