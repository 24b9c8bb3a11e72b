//! The list of scenarios. `tests/suite/src/scenarios.rs` checks that it is complete.

/// Makes a test of every scenario, run from the [`Setup`](crate::Setup) that the function `$setup` gives.
#[macro_export]
macro_rules! scenario_tests {
    ($setup:tt) => {
        $crate::scenario_tests! { $setup;
            walking {
                speed_along_a_wall_holds_and_the_fall_is_free
                seams_in_a_flat_floor_are_not_felt
                one_long_move_never_passes_through_a_box
                standing_on_a_slope_does_not_drift
                steep_slopes_give_no_height
                stairs_are_walked_at_any_speed_and_rate
                a_chamfered_step_is_walked_but_a_ladder_of_ridges_is_not
                two_steps_that_meet_in_a_corner_are_taken_one_at_a_time
                a_bevel_that_the_body_is_not_over_yet_is_no_foothold_for_a_second_step
                a_teleport_under_a_low_ceiling_crouches
                running_down_a_slope_stays_grounded
                low_walls_never_speed_the_body_up
                corners_and_gaps_hold_the_body_still_and_let_it_jump
                a_buried_body_gets_out_and_walks_away
                a_finely_cut_half_pipe_is_walked_end_to_end
                a_ceiling_stops_the_rise_but_not_the_run
                a_v_of_steep_faces_is_ground
                late_and_early_jumps_still_count
                a_crouch_lasts_until_there_is_room
                knock_backs_and_root_motion_are_swept
                a_reversal_swings_round_in_an_arc
            }
            edges {
                thin_steep_things_give_no_height
                stairs_as_steep_as_a_ladder_are_not_walked
                very_steep_ground_is_no_faster_than_steep_ground
                a_low_thin_rail_is_still_stepped_over
                the_step_height_holds_even_when_it_is_low
                a_jump_up_a_slope_clears_it_as_it_does_level_ground
                a_kerb_is_no_launch_ramp
                a_reversal_does_not_swing_the_body_off_a_beam
                a_turning_floor_gives_a_turn_in_place_each_time_the_camera_is_far_off
            }
            traction {
                ice_lengthens_a_stop_and_mud_slows_a_run
                ice_skids_in_a_turn_and_slips_down_a_slope
                wind_drifts_the_body_whatever_the_stick_does
                a_run_and_a_wind_that_oppose_each_other_at_a_wall_do_not_bounce
                an_updraught_lifts_only_what_it_outweighs
                steering_does_not_turn_a_knock_back
                a_released_jump_is_cut_short_only_if_the_config_says_so
                a_steep_slope_is_slid_down_and_steered_across
                stepping_off_a_cliff_is_no_slide
            }
            collisions {
                a_fast_thin_wall_pushes_the_body_ahead
                a_fast_wall_that_misses_leaves_the_body_alone
                a_swinging_door_sweeps_the_body_before_it
                a_spinning_piece_that_is_out_of_reach_leaves_the_body_alone
                a_fast_wall_knocks_a_climber_along_or_off
                a_rider_is_stopped_by_a_fixed_beam
                a_beam_that_only_the_head_meets_stops_a_rider_too
                a_press_crushes_the_body_where_it_stands
                a_crusher_that_stops_at_the_ankles_lets_the_body_go
                a_climber_who_is_crushed_as_it_lets_go_stays_out_of_the_fixed_wall
                a_lift_does_not_take_the_body_through_a_ceiling
                a_body_crushed_on_a_ship_stays_on_its_deck
                a_body_pressed_to_a_wall_is_never_pushed_through_it
            }
            platforms {
                an_advancing_wall_pushes_and_then_crushes
                a_lift_keeps_a_constant_gap
                a_jump_leaves_a_descending_lift
                a_disc_carries_the_body_round_its_circle
                a_jump_inside_a_train_lands_where_it_began
                a_box_removed_in_mid_mantle_drops_the_body_where_it_is
                a_moving_box_is_mantled_at_the_same_point_unless_it_is_too_fast
                a_turning_wall_carries_a_climb_and_throws_the_body_on_release
                a_moving_ledge_carries_a_hang_and_a_moving_fence_a_vault
                a_mantle_that_becomes_blocked_ends_safely
            }
            entries {
                every_height_has_an_answer_and_the_body_gives_it
                every_height_has_an_answer_from_the_air
                leaning_obstacles_of_every_height_are_got_over
                a_measurement_gives_the_top_and_the_reason
                stairs_of_any_pitch_are_never_mantled
                brushing_tapping_and_creeping_do_not_start_a_climb
                entries_can_be_on_request_or_off
                a_shoulder_on_a_door_frame_slides_through
                slats_are_climbed_wherever_the_gaps_fall
                the_classic_preset_starts_at_sixty_degrees_and_lets_go_under_a_blocked_top
            }
            walls {
                a_wall_takes_the_same_time_at_any_rate
                the_stick_moves_the_body_its_own_way_at_the_set_speed
                steady_climbing_takes_at_most_eight_queries
                pushing_at_what_stops_the_body_takes_few_queries
                a_wall_that_ends_in_mid_air_holds_the_body
                a_slight_lean_above_a_seam_is_passed_at_speed
                climbing_down_ends_in_one_clean_exit
                identical_walls_give_identical_climbs
                unclimbable_panes_and_bands_stop_the_climb
                a_leap_covers_the_same_distance_at_any_rate
                trim_and_cracks_are_passed_without_stalling
                a_stepped_wall_has_no_depth_that_stops_the_climb
                overhangs_are_climbed_up_to_the_maximum_angle
                a_dome_flattens_into_floor
                a_steep_ridge_is_crossed_if_low_and_held_if_high
                letting_go_of_an_overhang_comes_upright_in_the_set_time
                taking_away_permission_ends_a_climb
                stamina_drains_by_effort_and_steepness_and_recovers_on_the_ground
            }
            corners {
                corners_of_any_angle_are_climbed_round_at_one_height
                bends_in_a_wall_are_climbed_up_and_down
                a_pillar_is_lapped_climbing_and_hanging
                a_shimmy_goes_round_corners_of_any_angle
                climbing_sideways_on_lumpy_rock_keeps_its_height
            }
            mantles {
                a_mantle_needs_a_slot_that_the_body_fits_through
                a_tilted_top_is_stood_on_only_if_it_is_walkable
                a_corner_on_mantle_ends_supported
                a_low_box_met_in_the_air_puts_no_target_under_the_floor
                with_mantling_off_no_route_leads_to_one
                fences_are_vaulted_in_stride_with_hands_on_top
                a_parapet_over_a_cliff_is_not_vaulted
                a_mantle_onto_a_rounded_rock_keeps_close_to_it
                open_rails_are_got_over_on_the_ground_and_on_a_ledge
                a_thin_top_is_stood_on_crossed_or_held
                a_top_out_needs_upward_intent_and_goes_round_a_cornice
            }
            ledges {
                only_a_tall_edge_is_climbed_down
                a_slot_is_shimmied_to_its_end_and_not_pulled_up_into
                a_floating_slab_gives_a_free_hang
                a_fast_fall_is_caught_at_any_rate
                a_jump_away_grabs_nothing_during_the_delay
                a_hang_passes_to_the_wall_and_back_and_drops
                a_hang_is_braced_or_free_only_when_both_feet_agree
                a_sloping_ledge_is_followed
                a_climb_down_keeps_to_its_edge_as_a_lift_goes_by
                an_early_press_or_an_overhang_still_climbs_down
            }
            interruptions {
                an_impulse_with_letting_go_knocks_the_body_out_of_any_move
                a_jump_pressed_just_before_a_move_ends_still_counts
                a_change_of_up_on_a_wall_is_smooth_and_clear
                up_may_change_on_every_frame_of_a_climb
                a_behaviours_dash_is_in_the_speed_and_the_velocity
                switching_to_an_upright_collider_eases
                a_body_that_tires_in_a_niche_rests_and_climbs_out
            }
            swimming {
                shallow_water_is_waded_more_slowly
                a_fall_into_water_comes_up_once_and_lies_still
                a_swimmer_strokes_dives_and_floats_back_up
                a_current_or_a_moving_pool_takes_a_swimmer_along
                a_beach_or_steps_are_walked_into_water_and_out
                a_bank_a_boat_or_a_wall_is_a_way_out
                a_climb_goes_down_into_water
                a_bank_that_gives_no_hold_keeps_the_swimmer_still
                drained_water_drops_the_swimmer_and_with_swimming_off_the_bed_is_walked
                a_crouch_changes_nothing_about_where_the_body_swims
                a_swimmer_with_the_stick_down_keeps_off_a_ladder
                stacked_volumes_are_one_column_of_water
                a_swimmer_rides_a_swell
                a_long_fall_meets_the_water_before_the_bed
            }
            wall_runs {
                a_wall_is_not_run_or_slid_unless_the_config_asks
                a_run_keeps_its_speed_for_the_set_time_and_only_once
                a_run_follows_a_curved_wall
                a_jump_leaves_one_wall_for_the_one_opposite
                a_run_leads_into_a_mantle_or_a_climb
                a_run_goes_with_a_moving_wall_and_ends_with_it
                a_fall_against_a_wall_slides_at_a_steady_speed
                a_run_goes_on_over_gaps_joints_and_panels
            }
            juts {
                holding_up_passes_any_jut_up_to_the_limit
                an_eave_leads_onto_its_roof_at_any_pitch_and_rate
                a_deep_jut_takes_a_jump_and_a_deeper_one_holds_the_body_still
                a_reach_can_be_backed_out_of_or_gone_back_down
                a_fence_stays_a_fence
                a_jut_on_a_moving_house_is_passed
                a_thin_top_is_crossed_at_any_height_and_back_only_on_a_new_push
                a_ledge_and_a_wall_join_in_both_directions
                lowering_over_a_sloping_edge_gives_a_proper_hang
            }
            openings {
                a_window_is_gone_through_at_a_run
                an_upstairs_window_is_left_by_whatever_the_depth_of_its_sill
                a_crawlspace_is_entered_with_no_crouch_held
                an_opening_is_entered_from_the_wall_or_a_hang
                a_blind_recess_or_a_low_slot_is_climbed_past
                with_openings_off_a_window_stops_the_run
            }
            leaps {
                ledges_up_a_bare_wall_are_leapt_between
                a_gap_in_a_ledge_is_leapt_sideways
                a_blank_band_stops_a_climb_but_not_a_leap
                a_leap_crosses_an_alley_and_with_nothing_beyond_keeps_to_the_wall
                a_low_mantle_keeps_a_sprint
                a_wall_does_not_stop_a_fast_fall
                a_cling_holds_at_any_angle
            }
            ladders {
                a_marked_ladder_holds_the_body_on_its_line_and_tops_out
                a_marked_ladder_is_the_way_up_and_down_a_building_that_allows_only_standing
                a_marked_ladder_is_got_onto_from_above_the_air_and_the_side
                a_marked_ladder_may_lean_move_or_end_beside_its_deck
                a_ladder_that_leads_nowhere_holds_the_body_still_at_little_cost
                bare_rails_and_rungs_or_a_drainpipe_are_climbed_straight_up
                pieces_that_meet_are_one_ladder
                a_ladder_that_rolls_out_of_reach_or_loses_a_piece_is_not_held
                a_raised_ladder_lets_the_body_down_onto_a_floor_or_into_water
                a_ladder_that_stands_above_its_deck_is_climbed_down
                a_ladder_leads_into_an_opening_in_a_blank_wall
                a_ladder_that_passes_a_deck_is_left_and_taken_sideways
                a_ladder_down_a_shaft_is_taken_from_every_rim
                a_body_on_a_ladder_turns_over_with_gravity
                a_ladder_is_reached_for_overhead_and_left_over_its_open_rungs
                a_landing_between_two_ladders_offers_both
                a_body_with_no_room_to_turn_over_with_gravity_falls_off_its_ladder
            }
            upsets {
                a_turn_of_gravity_leaves_the_body_inside_a_corridor
                a_fast_gate_pushes_a_body_in_its_very_first_frame
                a_floor_does_not_end_a_rise
                a_failed_search_goes_on_once_its_obstacle_is_gone
                the_edge_of_a_pitched_roof_is_climbed_down
                a_grab_on_the_way_up_hangs_from_the_eave_of_a_pitched_roof
                a_body_that_climbs_out_of_a_crouch_stands_tall
                a_slope_of_slivers_either_side_of_the_walkable_angle_does_not_flicker
                a_body_that_is_pushed_into_a_crease_of_rough_rock_keeps_still
                a_climber_that_is_blocked_tucks_while_crouch_is_held
            }
            links {
                a_link_up_a_wall_over_a_fence_or_across_a_gap_is_found_and_taken
            }
            animation {
                limbs_grip_the_real_surface_and_move_in_turn
                hands_follow_the_lip_through_a_hang_and_a_top_out
                both_hands_come_up_to_a_lip_reached_from_the_wall
                limb_probes_can_be_turned_off
                a_mantle_reports_its_phases_and_takes_the_set_time
                a_clip_can_drive_a_mantle_but_not_pop_it
            }
        }
    };
    (*; $($topic:ident { $($name:ident)* })*) => {
        &[$($((concat!(stringify!($topic), "::", stringify!($name)), $crate::scenarios::$topic::$name),)*)*]
    };
    ($setup:ident; $($topic:ident { $($name:ident)* })*) => {
        $(mod $topic {
            $(#[test]
            fn $name() {
                $crate::scenarios::run(super::$setup(), $crate::scenarios::$topic::$name);
            })*
        })*
    };
}
