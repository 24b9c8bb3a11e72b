extends Skeleton3D
## A skeleton with the humanoid profile's names and a capsule on each bone, in place of a model.

## Each bone's name, parent, start, end and radius. `*` stands for both Left and Right.
const BONES: Array[Array] = [
	["Hips", "", Vector3(0, 0.92, 0), Vector3(0, 1.02, 0), 0.14],
	["Spine", "Hips", Vector3(0, 1.09, 0), Vector3(0, 1.38, 0), 0.15],
	["Head", "Spine", Vector3(0, 1.62, 0), Vector3(0, 1.7, 0), 0.1],
	["*UpperLeg", "Hips", Vector3(0.1, 0.92, 0), Vector3(0.1, 0.505, -0.04), 0.07],
	["*LowerLeg", "*UpperLeg", Vector3(0.1, 0.505, -0.04), Vector3(0.1, 0.09, 0), 0.05],
	["*Foot", "*LowerLeg", Vector3(0.1, 0.09, 0), Vector3(0.1, 0.04, -0.13), 0.04],
	["*Toes", "*Foot", Vector3(0.1, 0.03, -0.13), Vector3(0.1, 0.03, -0.16), 0.03],
	["*UpperArm", "Spine", Vector3(0.19, 1.45, 0), Vector3(0.19, 1.16, 0), 0.05],
	["*LowerArm", "*UpperArm", Vector3(0.19, 1.16, 0), Vector3(0.19, 0.89, 0), 0.04],
	["*Hand", "*LowerArm", Vector3(0.19, 0.89, 0), Vector3(0.19, 0.79, 0), 0.03],
]

@export var colour := Color(0.95, 0.45, 0.1)


func _ready() -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	for row: Array in BONES:
		for side: String in ["Left", "Right"] if "*" in row[0] else [""]:
			var mirror := Vector3(-1 if side == "Left" else 1, 1, 1)
			var bone := add_bone(str(row[0]).replace("*", side))
			var parent := find_bone(str(row[1]).replace("*", side))
			var parent_origin := Vector3.ZERO if parent < 0 else get_bone_global_rest(parent).origin
			set_bone_parent(bone, parent)
			set_bone_rest(bone, Transform3D(Basis(), row[2] * mirror - parent_origin))
			_attach_capsule(bone, (row[3] - row[2]) * mirror, row[4], material)
	reset_bone_poses()


func _attach_capsule(bone: int, span: Vector3, radius: float, material: Material) -> void:
	var capsule := CapsuleMesh.new()
	capsule.radius = radius
	capsule.height = span.length() + 2.0 * radius
	capsule.radial_segments = 12
	capsule.material = material
	var mesh_instance := MeshInstance3D.new()
	mesh_instance.mesh = capsule
	mesh_instance.transform = Transform3D(
		Basis(Quaternion(Vector3.UP, span.normalized())), span / 2.0
	)
	var attachment := BoneAttachment3D.new()
	attachment.add_child(mesh_instance)
	add_child(attachment)
	attachment.bone_idx = bone
