extends Node3D
## Makes the water, the props, the rope and the signs from the glTF extras of the town's nodes.

const SIGN_OFFSET := Vector3(1.05, 1.1, -0.9)

var stations: Array[Node3D] = []


func _ready() -> void:
	for node: Node3D in find_children("*", "Node3D"):
		var extras: Dictionary = node.get_meta(&"extras", {})
		if extras.has("clamber_water"):
			_add_box(node, node, Area3D.new())
		elif extras.has("mass"):
			_make_rigid_body(node, extras.mass, extras.hinged)
		elif extras.has("goal"):
			_add_sign(node, extras.title)
		elif extras.has("length"):
			_hang_rope(node, extras.length)


func _add_box(parent: Node, mesh: MeshInstance3D, body: CollisionObject3D) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = mesh.get_aabb().size
	body.add_child(shape)
	parent.add_child(body)


func _make_rigid_body(mesh: MeshInstance3D, mass: float, is_hinged: bool) -> void:
	var body := RigidBody3D.new()
	body.mass = mass
	body.transform = mesh.transform
	_add_box(mesh.get_parent(), mesh, body)
	mesh.reparent(body)
	if is_hinged:
		var hinge := HingeJoint3D.new()
		hinge.transform = Transform3D(Basis(Vector3.UP, PI / 2), body.position)
		add_child(hinge)
		hinge.node_a = body.get_path()


func _add_sign(station: Node3D, title: String) -> void:
	stations.append(station)
	var label := Label3D.new()
	label.text = "%d  %s" % [stations.size(), title]
	label.position = SIGN_OFFSET
	station.add_child(label)


func _hang_rope(hook: Node3D, length: float) -> void:
	var cord := CylinderMesh.new()
	cord.top_radius = 0.03
	cord.bottom_radius = 0.03
	cord.height = length
	var mesh_instance := MeshInstance3D.new()
	mesh_instance.mesh = cord
	mesh_instance.position.y = -length / 2.0
	hook.add_child(mesh_instance)
