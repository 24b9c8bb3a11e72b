//! FBX, through ufbx.

use crate::asset::{Asset, MAX_NODES, Node, SAMPLE_RATE, Transform, sample_clip};
use crate::error::{ImportError, at_most, malformed};
use clamber::reexports::glam::{DQuat, DVec3};

/// The most memory that ufbx may take for a file, in bytes. Its arrays are compressed, so a small file can ask for any amount.
const MEMORY_LIMIT: usize = 1 << 30;

pub(super) fn parse(bytes: &[u8]) -> Result<Asset, ImportError> {
    let limited = || ufbx::AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
    let options = ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: true,
        ignore_embedded: true,
        // Maya's bones do not inherit scale as a plain hierarchy does.
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options)
        .map_err(|error| malformed(format_args!("it is not a whole FBX file: {}", &*error.description)))?;
    at_most("the count of nodes", scene.nodes.len(), MAX_NODES)?;
    let node = |node: &ufbx::Node| Node {
        name: node.element.name.to_string(),
        parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
        rest: converted(node.local_transform),
    };
    let (mut asset, mut samples) =
        (Asset { nodes: scene.nodes.iter().map(|it| node(it)).collect(), ..Asset::default() }, 0);
    // Exporters leave empty takes behind.
    for stack in scene.anim_stacks.iter().filter(|stack| stack.layers.iter().any(|layer| !layer.anim_props.is_empty()))
    {
        let frame = |time: f32| {
            let time = stack.time_begin + f64::from(time);
            scene.nodes.iter().map(|node| converted(node.evaluate_transform(&stack.anim, time))).collect()
        };
        let duration = (stack.time_end - stack.time_begin) as f32;
        asset.clips.push(sample_clip(
            &stack.element.name,
            duration,
            SAMPLE_RATE,
            asset.nodes.len(),
            &mut samples,
            frame,
        )?);
    }
    Ok(asset)
}

fn converted(ufbx::Transform { translation, rotation, scale }: ufbx::Transform) -> Transform {
    let [translation, scale] = [translation, scale].map(|it| DVec3::new(it.x, it.y, it.z).as_vec3());
    Transform {
        translation,
        rotation: DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).as_quat(),
        scale,
    }
}
